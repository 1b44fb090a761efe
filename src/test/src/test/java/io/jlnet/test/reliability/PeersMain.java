package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.rpc.Call;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Many nodes that dial one station at once, at a line of input, and each write and read. They stay connected until the input ends.
 * {@code PeersMain SERVER PORT JOURNAL COUNT}
 */
public final class PeersMain {
    private static final int SIZE = 64 << 10;

    private PeersMain() {}

    public static void main(String[] args) {
        try {
            Journal journal = new Journal(Path.of(args[2]));
            List<Node> nodes = new ArrayList<>();
            List<Lane> lanes = new ArrayList<>();
            for (int i = 0; i < Integer.parseInt(args[3]); i++) {
                Nid nid = Nid.parse("127.251." + i / 250 + "." + (1 + i % 250));
                Node node = Station.onTcp(nid, Integer.parseInt(args[1])).progress(Progress.CALLER).start();
                nodes.add(node);
                Call call = Rpc.client(node).newCall(Nid.parse(args[0]), CheckedService.NAME);
                lanes.add(new Lane(node, journal, call, SIZE));
            }
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            input.readLine();
            long start = System.nanoTime();
            lanes.forEach(lane -> lane.run(2, Duration.ZERO));
            // One thread gives each a turn, so all have connected before any says hello. Each call has its deadline.
            while (lanes.stream().anyMatch(lane -> lane.successes() + lane.failures() < 2)) {
                nodes.forEach(node -> node.loop().poll(Duration.ZERO));
                assertThat(lanes.stream().map(Lane::lastFailure).filter(Objects::nonNull)).isEmpty();
                journal.assertNoFault();
            }
            System.out.println(StationMain.ANSWER + (System.nanoTime() - start) / 1_000_000);
            input.readLine();
        } catch (IOException | RuntimeException | AssertionError e) {
            e.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
