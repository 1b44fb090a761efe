package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Nid;
import io.jlnet.test.contract.LoopbackNodes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** SIGKILL in mid-transfer, {@code -Dkills} times. The victim is the survivor's server, and every other time its client. */
@Tag("slow")
class KillTest {
    private static final int KILLS = Integer.getInteger("kills", 10);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    @Test
    @Timeout(3600)
    void theSurvivorLosesNothingAndServesTheSuccessor(@TempDir Path folder) throws Exception {
        Journal journal = new Journal(folder);
        int port = new LoopbackNodes().port();
        Nid victimNid = LoopbackNodes.freshNid();
        Random random = new Random(1);
        try (Remote survivor = Remote.loadNode(LoopbackNodes.freshNid(), port, journal)) {
            long descriptors = survivor.gauges().get(Gauge.DESCRIPTORS);
            survivor.ask("call", victimNid, TIMEOUT, Duration.ZERO);
            for (int kill = 0; kill < KILLS; kill++) {
                try (Remote victim = Remote.loadNode(victimNid, port, journal)) {
                    if (kill % 2 == 1) {
                        victim.ask("call", survivor.nid, TIMEOUT, Duration.ZERO);
                        victim.ask("progress");
                    }
                    survivor.ask("progress");
                    Thread.sleep(random.nextInt(50));
                }
                journal.assertNoFault();
            }
            survivor.ask("rest");
            survivor.ask("idle");
            assertThat(survivor.count("failures"))
                    .as("calls that the kills cut short")
                    .isGreaterThanOrEqualTo(KILLS);
            assertThat(survivor.gauges()).containsEntry(Gauge.DESCRIPTORS, descriptors);
            survivor.ask("whole-pool");
            journal.assertNoFault();
            System.out.println(KILLS + " kills, " + journal.newId() + " calls");
        }
    }
}
