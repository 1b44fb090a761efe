package io.jlnet.test.embed;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class FlightRecorderTest {
    /** Connects two nodes by two rails, and silently cuts the better one under a call. */
    static final class Failover {
        private Failover() {}

        public static void main(String[] args) throws Exception {
            TestNetwork network = new TestNetwork(1);
            BlockingQueue<PeerTransport> ways = new LinkedBlockingQueue<>();
            try (Node a = start(network, "10.0.0.1");
                    Node b = start(network, "10.0.0.2")) {
                a.addPeerListener(new PeerListener() {
                    @Override
                    public void onTransportChange(PeerTransport way) {
                        ways.add(way);
                    }
                });
                a.discover(b.nids().get(0), Duration.ofSeconds(20)).get();
                a.ping(b.nids().get(1), Duration.ofSeconds(20)).get();
                await(ways, PeerTransport::isRdma);
                network.partition(a.nids().get(0), b.nids().get(0));
                RpcServer server = Rpc.serve(b, Service.named("echo").with(0, call -> call.reply(call.body())));
                try (server;
                        RpcClient client = Rpc.client(a)) {
                    client.newCall(b.nids().get(0), "echo").send().get();
                }
                await(ways, way -> way.isDegraded() && !way.isRdma());
            }
            System.out.println("failed over");
        }

        private static Node start(TestNetwork network, String address) throws LnetException {
            return network.node(address + "@o2ib")
                    .net(NetConfig.of(Nid.parse(address + "@tcp")))
                    .start();
        }

        private static void await(BlockingQueue<PeerTransport> ways, Predicate<PeerTransport> wanted) throws Exception {
            PeerTransport way;
            do {
                way = requireNonNull(ways.poll(30, TimeUnit.SECONDS), "no change of transport");
            } while (!wanted.test(way));
        }
    }

    @Test
    void aRecordingHasTheConnectsAndTheFailover(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("recording.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            Failover.main(new String[0]);
            recording.dump(file);
        }
        assertThat(RecordingFile.readAllEvents(file).stream()
                        .filter(event -> event.hasField("peer"))
                        .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                        .map(FlightRecorderTest::describe))
                .containsSubsequence(
                        "io.jlnet.Connect 10.0.0.1@o2ib 10.0.0.2@o2ib",
                        "io.jlnet.TransportChange 10.0.0.1@o2ib 10.0.0.2@o2ib o2ib false",
                        "io.jlnet.TransportChange 10.0.0.1@o2ib 10.0.0.2@o2ib tcp true")
                .anyMatch(line -> line.startsWith("io.jlnet.Disconnect "));
    }

    private static String describe(RecordedEvent event) {
        StringJoiner line = new StringJoiner(" ").add(event.getEventType().getName());
        Stream.of("node", "peer", "transport", "degraded")
                .filter(event::hasField)
                .forEach(field -> line.add(Objects.toString(event.getValue(field))));
        return line.toString();
    }

    @Test
    void aRuntimeMayLackTheRecorder() throws Exception {
        assertThat(Jvm.run(0, "--limit-modules", "java.se,jdk.net", Failover.class.getName()))
                .contains("failed over")
                .doesNotContain("jfr");
    }

    @Test
    void withNoRecordingOneClassOfItIsLoaded() throws Exception {
        assertThat(Jvm.run(0, "-verbose:class", Failover.class.getName()).lines())
                .filteredOn(line -> line.contains("] jdk.jfr.") || line.contains("FlightEvents"))
                .singleElement()
                .asString()
                .contains("jdk.jfr.FlightRecorder ");
    }
}
