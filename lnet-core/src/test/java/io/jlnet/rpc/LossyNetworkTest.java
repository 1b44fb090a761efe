package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Reason;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LossyNetworkTest extends Rig {
    private static final int CALLS = 300;
    private static final int LENGTH = 3000;
    private static final int PULL = 2;
    private static final int PUSH = 3;

    private final int[] executions = new int[CALLS];
    private final byte[][] received = new byte[CALLS][LENGTH];

    private void handle(Request request, int operation) {
        int index =
                Integer.parseInt(StandardCharsets.UTF_8.decode(request.body()).toString());
        executions[index]++;
        CompletableFuture<Void> move = operation == PULL
                ? request.pull(0, wrap(serverNode, received[index]))
                : request.push(0, wrap(serverNode, noise(LENGTH, index)));
        var unused = move.thenRun(() -> request.reply(text("done " + index)));
    }

    @Test
    void noCallRunsTwiceAndNoByteIsWrong() {
        serve(holding()
                .withQuotas(CALLS, CALLS)
                .with(PULL, request -> handle(request, PULL))
                .with(PUSH, request -> handle(request, PUSH)));
        Random random = new Random(3);
        List<Call> calls = new ArrayList<>();
        List<Outcome> outcomes = new ArrayList<>();
        Set<Integer> cancelled = new HashSet<>();
        network.drop(0.25);
        for (int i = 0; i < CALLS; i++) {
            Call call = random.nextBoolean()
                    ? call(PULL).source(wrap(clientNode, noise(LENGTH, i)))
                    : call(PUSH).sink(wrap(clientNode, received[i]));
            calls.add(call.body(text("" + i)).checksums(random.nextBoolean()));
            outcomes.add(send(call));
            if (random.nextInt(8) == 0) {
                int victim = Math.max(0, i - random.nextInt(5));
                cancelled.add(victim);
                calls.get(victim).cancel();
            }
            // Now and then longer than the client waits, so that a copy overtakes its original.
            network.delay(Duration.ofMillis(random.nextInt(10) == 0 ? 400 : random.nextInt(3)));
            long pauseEnd = System.nanoTime() + 2_000_000;
            until(() -> !step() && System.nanoTime() - pauseEnd > 0);
        }
        network.heal();
        outcomes.forEach(this::await);

        for (int i = 0; i < CALLS; i++) {
            Outcome outcome = outcomes.get(i);
            if (outcome.failure == null || !cancelled.contains(i)) {
                outcome.replied("done " + i);
                assertThat(executions[i]).isOne();
                assertThat(received[i]).isEqualTo(noise(LENGTH, i));
            } else {
                assertThat(outcome.failure.reason()).isEqualTo(Reason.CANCELLED);
                assertThat(executions[i]).isLessThanOrEqualTo(outcome.failure.mayHaveArrived() ? 1 : 0);
            }
        }
    }
}
