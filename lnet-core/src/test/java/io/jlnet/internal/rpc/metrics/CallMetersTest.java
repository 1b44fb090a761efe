package io.jlnet.internal.rpc.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.rpc.wire.ReplyStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallMetersTest {
    private final CallMeters meters = new CallMeters();
    private final CountedCall call = new CountedCall();

    @Test
    void namesPastTheLimitShareOneMeter() {
        for (int i = 0; i < 1000; i++) {
            call.begin(meters.client.of("s" + i % 7, i), 0);
            call.endAtClient(null, 0);
        }
        List<CallSample> all = meters.read();
        assertThat(all).hasSize(CallMeters.MAX_METERS + 1);
        assertThat(all.get(CallMeters.MAX_METERS).service()).isEqualTo(CallMeters.OTHER);
        assertThat(all.get(CallMeters.MAX_METERS).outcomes()).containsEntry("ok", 1000L - CallMeters.MAX_METERS);
    }

    @Test
    void aCallIsTimedOnceWithAllItsWaits() {
        call.begin(meters.server.of("s", -1), 0);
        call.startWaiting(0);
        call.stopWaiting(200_000);
        call.setParked(true);
        call.startWaiting(900_000);
        call.endAtServer(ReplyStatus.BUSY, 1_000_000);
        call.endAtServer(ReplyStatus.OK, 2_000_000);
        CallSample sample = meters.read().get(0);
        assertThat(List.of(sample.active(), sample.waiting(), sample.parked())).containsOnly(0L);
        assertThat(sample.outcomes()).containsEntry("busy", 1L).containsEntry("ok", 0L);
        assertThat(Histogram.label(sample.durations().bucketOf(0.99))).isEqualTo("0.001");
        assertThat(sample.waits().sumMicros()).isEqualTo(300);
    }

    @Test
    void theCopyAfterLearningTheIncarnationIsNoResend() {
        call.begin(meters.client.of("s", 1), 0);
        call.onCopy(false);
        call.onCopy(true);
        call.onCopy(false);
        assertThat(meters.read().get(0).resends()).isOne();
    }
}
