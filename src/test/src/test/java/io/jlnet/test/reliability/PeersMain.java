package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.socket.internal.SocketDriverProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Many nodes that, at a line of input, dial one node at once and each write and read. They stay connected until the
 * input ends. {@code PeersMain SERVER PORT JOURNAL COUNT}
 */
public final class PeersMain {
    private static final int SIZE = 64 << 10;
    /** Far less than a listener waits for a hello. */
    private static final long LONGEST_BURST = TimeUnit.SECONDS.toNanos(1);

    private final List<Node> nodes = new ArrayList<>();
    private final List<CallLoop> callLoops = new ArrayList<>();
    private final Journal journal;

    private PeersMain(Nid server, int port, Journal journal, int count) throws LnetException {
        this.journal = journal;
        for (int i = 0; i < count; i++) {
            NetConfig net = NetConfig.of(Nid.parse("127.251." + i / 250 + "." + (1 + i % 250)))
                    .withConnsPerPeer(1);
            Node node = LoadNode.onImaginaryHost(List.of(new SocketDriverProvider()), port, Progress.CALLER, net);
            nodes.add(node);
            callLoops.add(new CallLoop(node, journal, Rpc.client(node).newCall(server, CheckedService.NAME), SIZE));
            // So that the pool has grown before the time is taken.
            node.buffers().allocate(SIZE).close();
            node.loop().poll(Duration.ZERO);
        }
    }

    public static void main(String[] args) {
        try {
            PeersMain peers = new PeersMain(
                    Nid.parse(args[0]),
                    Integer.parseInt(args[1]),
                    new Journal(Path.of(args[2])),
                    Integer.parseInt(args[3]));
            System.gc();
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            input.readLine();
            long start = System.nanoTime();
            peers.run();
            System.out.println(LoadNodeMain.ANSWER + (System.nanoTime() - start) / 1_000_000);
            input.readLine();
        } catch (IOException | RuntimeException | AssertionError e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    /** One thread gives each node a turn, so all connect before any says hello, unless the machine is starved. */
    private void run() throws IOException {
        int started = 0;
        int bursts = 0;
        while (callLoops.stream().anyMatch(callLoop -> callLoop.successes() < 2)) {
            nodes.subList(0, started).forEach(node -> node.loop().poll(Duration.ZERO));
            bursts += started < nodes.size() ? 1 : 0;
            for (long end = System.nanoTime() + LONGEST_BURST;
                    started < nodes.size() && end - System.nanoTime() > 0;
                    started++) {
                callLoops.get(started).run(2, Duration.ZERO);
                nodes.get(started).loop().poll(Duration.ZERO);
            }
            // Each call has a deadline, so this ends the loop if success does not.
            callLoops.forEach(callLoop -> assertThat(callLoop.lastFailure()).isNull());
            journal.assertNoFault();
        }
        System.out.println(started + " peers dialled in " + bursts + (bursts == 1 ? " burst" : " bursts"));
    }
}
