package io.jlnet.test.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.ops.control.Commands;
import io.jlnet.internal.ops.control.NodeOwner;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.internal.protocol.status.PathStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.Call;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.test.guest.Eventually;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The node's part of {@code doctor} and {@code ping} on the in-memory verbs, where a device can be made to fail. */
class InMemoryVerbsDoctorTest {
    private static final Nid US = Nid.parse("192.0.2.1@o2ib");
    private static final Nid PEER = Nid.parse("192.0.2.2@o2ib");

    private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
    private final FakeHost host = fabric.host((int) US.toLong());
    private final List<Runnable> closers = new ArrayList<>();
    private ManagedNode node;
    private Commands commands;

    @BeforeEach
    void start() throws LnetException {
        node = node(host, US);
        commands = commandsOf(node);
    }

    @AfterEach
    void close() {
        closers.forEach(Runnable::run);
        assertThat(fabric.violations()).isEmpty();
        assertThat(fabric.leaks()).isEmpty();
    }

    private ManagedNode node(FakeHost on, Nid nid) throws LnetException {
        ManagedNode started = NodeFactory.start(
                new NodeSettings(new ImaginaryHost(), List.of(new O2ibDriverProvider(on)), DriverSettings.DEFAULTS));
        closers.add(started::close);
        started.addNet(NetConfig.of(nid));
        return started;
    }

    private Commands commandsOf(ManagedNode managed) {
        Commands made = new Commands(managed, NodeOwner.APPLICATION);
        closers.add(0, made::close);
        return made;
    }

    private FakeHost startPeer() throws LnetException {
        FakeHost other = fabric.host((int) PEER.toLong());
        commandsOf(node(other, PEER)).execute(new Request("selftest serve", Map.of()));
        return other;
    }

    private String examine(String command, Map<String, String> arguments) {
        return commands.execute(new Request(command, arguments)).result().toString();
    }

    @Test
    void aHealthyLoopbackLeavesNothingBehind() {
        assertThat(examine("doctor loopback", Map.of("if", "fake0"))).isEqualTo("{loopback=ok}");
        assertThat(node.peers()).isEmpty();
        assertThat(node.connections(US)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"RESOLVE_ROUTE", "CREATE_QUEUE_PAIR", "POST_SENDS"})
    void aDeviceThatComesUpButCannotSendIsFound(Call failing) {
        host.failCall(failing, 1, VerbsException.EACCES);

        String fact = (String) commands.execute(new Request("doctor loopback", Map.of("if", "fake0")))
                .result()
                .get("loopback");

        Snapshot snapshot =
                new Snapshot(Map.of("net/fake0/state", "up", "asked/if", "fake0", "net/fake0/loopback", fact));
        assertThat(new HostDiagnosis(snapshot).findings())
                .filteredOn(finding -> finding.diagnosis().cause().equals("loopback-failed"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.severity()).isEqualTo(Finding.Severity.ERROR));
        assertThat(node.peers()).isEmpty();
    }

    @Test
    void aPeerIsLeftAsItWasFound() throws Exception {
        startPeer();
        Map<String, String> arguments = Map.of("peer", PEER.toString());

        assertThat(examine("doctor peer", arguments)).contains("read=ok, write=ok", "findings=[]");
        assertThat(node.peers()).isEmpty();
        assertThat(node.connections(US)).isEmpty();

        node.ping(PEER, Duration.ofSeconds(10)).get();
        int queuePair = host.queuePairs().get(0).number();
        assertThat(examine("doctor peer", arguments)).contains("read=ok, write=ok", "findings=[]");
        assertThat(node.peers().get(0).interfaces().get(0).health()).isEqualTo(PathStatus.MAX_HEALTH);
        assertThat(host.queuePairs()).extracting(each -> each.number()).contains(queuePair);
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.2@o2ib7, route=failed, no-route",
        "192.0.2.9@o2ib, address=failed, address-unresolved",
        "192.0.2.3@o2ib, connect=failed, not-listening",
        "192.0.2.2@o2ib, handshake=failed, wrong-net-number"
    })
    void thePeerCheckStopsWhereThePingDoes(String peer, String stop, String cause) throws Exception {
        node(fabric.host((int) PEER.toLong()), Nid.parse("192.0.2.2@o2ib7"));
        fabric.host((int) Nid.parse("192.0.2.3@o2ib").toLong());

        assertThat(examine("doctor peer", Map.of("peer", peer))).contains(stop, "ping=skipped", "cause=" + cause);
        assertThat(node.peers()).isEmpty();
        assertThat(commands.execute(new Request("ping", Map.of("nids", peer))).errors())
                .extracting(Problem::cause)
                .containsExactly(cause);
    }

    @Test
    void anAddressThatResolvesMayStillHaveNoPath() throws Exception {
        startPeer();
        host.loseFabricPaths();
        assertThat(examine("doctor peer", Map.of("peer", PEER.toString())))
                .contains("address=ok, connect=failed", "cause=no-fabric-path", "subnet manager");
    }

    @Test
    void aTimeOutHasTheCauseOfTheDialThatHangs() throws Exception {
        startPeer().cut();

        Eventually.holds(() -> assertThatThrownBy(
                        () -> node.ping(PEER, Duration.ofMillis(50)).get())
                .cause()
                .isInstanceOfSatisfying(LnetException.class, failure -> {
                    assertThat(failure.reason()).isEqualTo(Reason.TIMED_OUT);
                    assertThat(failure.diagnosis().cause()).isEqualTo("rdma-unanswered");
                }));
    }

    @Test
    void countedPingsShowEachTimeAndEachLoss() throws Exception {
        startPeer();
        host.failCall(Call.CONNECT, 1, VerbsException.EINVAL);

        Reply reply = commands.execute(new Request("ping", Map.of("nids", PEER.toString(), "count", "3")));

        Map<?, ?> entry = (Map<?, ?>) ((List<?>) reply.result().get("ping")).get(0);
        assertThat(entry.toString()).contains("{seq=1, cause=device-error}", "sent=3, lost=1");
        long[] times = ((List<?>) entry.get("pings"))
                .stream()
                        .skip(1)
                        .mapToLong(each -> (Long) ((Map<?, ?>) each).get("rtt_us"))
                        .sorted()
                        .toArray();
        assertThat(times[0]).isPositive();
        assertThat(entry.get("rtt_us"))
                .isEqualTo(Map.of("min", times[0], "mean", (times[0] + times[1] + 1) / 2, "max", times[1]));
        assertThat(reply.errors().get(0).descr()).contains("1 of 3 times");
        for (String count : List.of("0", "1001", "x")) {
            assertThat(commands.execute(new Request("ping", Map.of("nids", PEER.toString(), "count", count)))
                            .errors())
                    .extracting(Problem::cause)
                    .containsExactly("bad-argument");
        }
    }
}
