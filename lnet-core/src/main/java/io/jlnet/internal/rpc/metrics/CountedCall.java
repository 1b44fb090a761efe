package io.jlnet.internal.rpc.metrics;

import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.lnet.LnetException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one call's part in a {@link CallMeter}. It is reused, allocates nothing, and takes the loop's time of the step.
 * Between an end and the next begin it counts nothing. On the loop.
 */
@SuppressWarnings("EnumOrdinal") // The counts are an array, since an EnumMap would box them.
public final class CountedCall {
    private @Nullable CallMeter meter;
    private long begunAt;
    private long waitingSince;
    /** Below 0 if the call has not waited. */
    private long waitedNanos;

    private boolean waiting;
    private boolean parked;
    private boolean sent;

    public void begin(CallMeter into, long now) {
        meter = into;
        begunAt = now;
        waitedNanos = -1;
        sent = false;
        into.active++;
    }

    public void startWaiting(long now) {
        if (meter != null && !waiting) {
            waiting = true;
            waitingSince = now;
            meter.waiting++;
        }
    }

    public void stopWaiting(long now) {
        if (meter != null && waiting) {
            waiting = false;
            waitedNanos = Math.max(0, waitedNanos) + (now - waitingSince);
            meter.waiting--;
        }
    }

    public void setParked(boolean isParked) {
        if (meter != null && parked != isParked) {
            parked = isParked;
            meter.parked += isParked ? 1 : -1;
        }
    }

    /** A client sends a copy. The first is no resend, and nor is one that the protocol needs when nothing is lost. */
    public void onCopy(boolean expected) {
        if (meter != null && sent && !expected) {
            meter.countResend();
        }
        sent = true;
    }

    public void endAtClient(@Nullable LnetException failure, long now) {
        end(failure == null ? 0 : 1 + failure.reason().ordinal(), now);
    }

    public void endAtServer(ReplyStatus status, long now) {
        end(status.ordinal(), now);
    }

    private void end(int outcome, long now) {
        CallMeter into = meter;
        if (into != null) {
            stopWaiting(now);
            setParked(false);
            meter = null;
            into.active--;
            into.outcomes[outcome]++;
            into.durations.record(now - begunAt);
            if (waitedNanos >= 0) {
                into.waits.record(waitedNanos);
            }
        }
    }
}
