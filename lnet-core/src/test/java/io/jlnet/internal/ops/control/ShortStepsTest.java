package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.lnet.Loop;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Counts a step's work as the memory that it allocates: to list, rank or describe a peer always takes some. */
@Tag("slow")
class ShortStepsTest {
    private static final int PEERS = 25_000;

    /** Just to list these peers in one step would take more. */
    private static final long MOST_BYTES = 1 << 20;

    /** A task that runs once in every step. A timer would miss steps, since timers wait after a pause. */
    private static final class Meter {
        private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        private final EventLoop loop;
        private final Task task = Task.of(this::read);
        private long last;
        private long most;
        private int idleSteps;
        private CompletableFuture<Long> reading = CompletableFuture.completedFuture(0L);

        Meter(Loop publicLoop) throws ReflectiveOperationException {
            Field field = publicLoop.getClass().getDeclaredField("loop");
            field.setAccessible(true);
            this.loop = (EventLoop) field.get(publicLoop);
        }

        private void read() {
            long now = threads.getCurrentThreadAllocatedBytes();
            most = Math.max(most, now - last);
            idleSteps = now == last ? idleSteps + 1 : 0;
            last = now;
            if (idleSteps < 3 || reading.isDone()) {
                loop.inNextStep(task);
            } else {
                reading.complete(most);
            }
        }

        /** Returns the work of the longest step, including those that the command leaves for later. */
        long measure(Runnable command) {
            loop.execute(() -> {
                last = threads.getCurrentThreadAllocatedBytes();
                most = 0;
                loop.inNextStep(task);
            });
            command.run();
            CompletableFuture<Long> result = new CompletableFuture<>();
            loop.execute(() -> {
                idleSteps = 0;
                reading = result;
            });
            return result.join();
        }
    }

    private static String lines(String head, int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", head + "\n", "\n"));
    }

    @Test
    void noCommandDoesMuchInOneStep() throws Exception {
        // Loading classes allocates too.
        runCommands(300, 10, Long.MAX_VALUE);
        runCommands(PEERS, 1000, MOST_BYTES);
    }

    private static void runCommands(int peerCount, int ruleCount, long mostBytes) throws Exception {
        String peers = lines("peer:", peerCount, i -> "- primary nid: 10.1." + i / 256 + "." + i % 256 + "@tcp");
        String rules = lines("udsp:", ruleCount, i -> "- {priority: 1, dst: 10.2." + i / 256 + "." + i % 256 + "@tcp}");
        String routes = lines("route:", ruleCount, i -> "- {net: o2ib" + (i + 1) + ", gateway: 10.1.0.1@tcp}");
        String[][] commands = {
            {"import", peers},
            {"import", rules},
            {"import", routes},
            {"export"},
            {"peer list"},
            {"peer show --verbose 4"},
            {"udsp del --all"},
            {"udsp add --src tcp --priority 3"},
            {"peer show --nid 10.1.0.9@tcp"},
            {"peer set --nid 10.1.0.9@tcp --health 900"},
            {"net show --verbose 4"},
            {"net set --all --health 1000"},
            {"debug recovery --local"},
            {"top sample"},
            {"route add --net tcp7 --gateway 10.1.0.2@tcp"},
            {"route del --net tcp7"},
            {"net add --net tcp --if eth1"},
            {"set --name routing --value 1"},
            {"set --name discovery --value 0"},
            {"set --name max_peers --value 100000"},
            {"net del --net tcp --if eth1"},
            {"import --del", routes},
            {"apply", "net:\nroute:\npeer:\nudsp:"}
        };
        SoftAssertions softly = new SoftAssertions();
        try (Machine machine = new Machine()) {
            machine.run("import", "net: {net type: tcp, interfaces: eth0}");
            Meter meter = new Meter(machine.node.loop());
            for (String[] command : commands) {
                String[] files = command.length > 1 ? new String[] {command[1]} : new String[0];
                softly.assertThat(meter.measure(() -> machine.run(command[0], files)))
                        .as("%s %.5s", command[0], String.join("", files))
                        .isLessThan(mostBytes);
            }
            assertThat(machine.node.peers()).isEmpty();
        }
        softly.assertAll();
    }
}
