package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.jlnet.test.sim.Load.Batch;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Slow links and overload, in virtual time. {@link LoadSimulation#carryLoad} has the checks. */
class LoadTest {
    private static final int SEEDS = 40;

    private static void assertCarried(Load load) {
        assertThatNoException().isThrownBy(() -> LoadSimulation.run(load, LoadSimulation::carryLoad));
    }

    @ParameterizedTest
    @CsvSource({"tcp, PULL, 1", "tcp, PUSH, 1", "o2ib, PULL, 1", "o2ib, PUSH, 1", "tcp, PULL, 6", "tcp, PUSH, 6"})
    void bulkOnASlowLinkGoesOnceAndAtItsRate(String net, JobSpec.Kind kind, int clients) {
        assertCarried(Load.of(net, 10, clients, new Batch(kind, 6 / clients, Load.LONGEST_BULK)));
    }

    @ParameterizedTest
    @CsvSource({"tcp, PULL", "tcp, PUSH", "o2ib, PULL", "o2ib, PUSH"})
    void smallCallsPassBulk(String net, JobSpec.Kind kind) {
        assertCarried(Load.of(net, 1000, 1, new Batch(kind, 12, Load.LONGEST_BULK)));
    }

    @ParameterizedTest
    @CsvSource({
        "tcp, CALL, 3000, 0",
        "o2ib, CALL, 3000, 0",
        "tcp, INLINE_CALL, 1000, 16000",
        "o2ib, INLINE_CALL, 1000, 16000"
    })
    void aBurstOfCallsWaitsItsTurn(String net, JobSpec.Kind kind, int count, int length) {
        assertCarried(Load.of(net, 200, 1, new Batch(kind, count, length)));
    }

    /** On o2ib only traffic can show the fault, so the rail is tried again, ever more rarely. */
    @ParameterizedTest
    @CsvSource({
        "tcp1, tcp2, PULL, 1",
        "tcp1, tcp2, PUSH, 1",
        "tcp1, tcp2, CALL, 1",
        "o2ib, tcp, PULL, 4",
        "o2ib, tcp, PUSH, 4",
        "o2ib, tcp, CALL, 4"
    })
    void aRailThatDropsOnlyLongPacketsIsLeftUntilItIsMended(
            String first, String second, JobSpec.Kind kind, int stalls) {
        LoadSimulation.run(new Load(List.of(first, second), 1000, 1, List.of()), run -> {
            int narrow = NetworkPaths.addressOf(run.server.nids.get(0));
            callFor(run, kind, 1);
            Runnable mend = run.cluster.paths.dropLongPackets((one, other) -> one == narrow);

            List<Job> jobs = callFor(run, kind, 60);

            assertThat(jobs).allMatch(job -> job.took() < 5 * Clock.SECOND, "done within 5 s");
            assertThat(countStalls(jobs)).isBetween(1, stalls);

            mend.run();
            callFor(run, kind, stalls == 1 ? 10 : 70);
            assertThat(run.clients
                            .get(0)
                            .node
                            .admin
                            .transportTo(run.server.nids.get(0))
                            .isDegraded())
                    .isFalse();
        });
    }

    private static int countStalls(List<Job> jobs) {
        int stalls = 0;
        long stalledUntil = 0;
        for (Job job : jobs) {
            if (job.took() > 500 * Clock.MILLI) {
                stalls += job.decidedAt - job.took() > stalledUntil ? 1 : 0;
                stalledUntil = Math.max(stalledUntil, job.decidedAt);
            }
        }
        return stalls;
    }

    /** Short calls go on beside the long ones, so that the rail is not silent by itself. */
    private static List<Job> callFor(LoadSimulation run, JobSpec.Kind kind, int seconds) {
        List<Job> jobs = new ArrayList<>();
        for (int i = 0; i < 10 * seconds; i++) {
            boolean isLong = i % 3 == 0;
            jobs.add(run.start(run.clients.get(0), isLong ? kind : JobSpec.Kind.CALL, isLong ? 8000 : 0));
            run.context.pass(100 * Clock.MILLI);
        }
        run.await(jobs);
        return jobs;
    }

    @Test
    @Tag("slow")
    @Timeout(600)
    void anyLoadIsCarried() {
        for (int seed = 0; seed < SEEDS; seed++) {
            long drawn = seed;
            assertThatNoException().isThrownBy(() -> LoadSimulation.run(drawn, null));
        }
    }
}
