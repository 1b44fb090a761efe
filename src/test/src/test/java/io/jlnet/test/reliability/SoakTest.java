package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SoakTest {
    @Test
    @Tag("slow")
    @Timeout(300)
    void aClusterOutlastsOneRoundOfFaults(@TempDir Path folder) throws Exception {
        try (Cluster cluster = new Cluster(new Journal(folder))) {
            cluster.round();
            assertThat(cluster.rest()).containsOnlyKeys(Gauge.values());
            cluster.finish();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSteadyRiseIsALeakButWarmingUpAndSpikesAreNot(Gauge leaking) {
        Trend trend = new Trend();
        for (int round = 0; round < 30; round++) {
            Map<Gauge, Long> reading = new EnumMap<>(Gauge.class);
            for (Gauge gauge : Gauge.values()) {
                long noise = 10 * gauge.slack * (Math.min(round, 10) + (round == 25 ? 100 : 0));
                reading.put(gauge, noise + (gauge == leaking ? round * gauge.slack / 4 : 0));
            }
            trend.add(reading);
        }
        assertThat(trend.growing()).containsExactly(leaking);
    }
}
