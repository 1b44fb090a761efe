package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.runtime.loop.Scheduler;
import java.util.concurrent.TimeUnit;

/**
 * Keeps pings from vouching for a path that drops only long packets, as one with a wrong MTU does. Where the link has
 * filler, pings wait behind that. Elsewhere a path that keeps failing at its first long message is kept out ever longer.
 */
final class MtuCheck {
    /** No RDMA packet carries more. */
    private static final int FULL_PACKET = 4096;
    /** A cable that is cut again just as it returns looks the same, once. */
    private static final int FAILURES_TO_HOLD_DOWN = 2;

    private static final long FIRST_HOLD_DOWN = TimeUnit.SECONDS.toNanos(30);
    private static final int MAX_DOUBLINGS = 4;

    /** The length of the longest message on any path of the peer, since this one may have let none through. */
    int longest;

    private final Path path;
    private final Scheduler clock;

    /** Whether there were long messages since the last filler. */
    private boolean untested;

    private long testedAt;
    private boolean canPad;

    private boolean healthy = true;
    private int longestSinceReturn;
    private int failuresInRow;
    private long failedAt;

    MtuCheck(Path path, Scheduler clock) {
        this.path = path;
        this.clock = clock;
        this.testedAt = clock.now();
    }

    void sample() {
        untested |= path.longest > 0 || path.longUnderWay > 0;
        longest = Math.max(longest, path.longest);
        longestSinceReturn = Math.max(longestSinceReturn, path.longest);
        path.longest = 0;
        if (healthy && path.health() < Path.MAX_HEALTH) {
            // A peer that restarts takes all its paths with it.
            boolean alone = path.peer().paths().anyMatch(other -> other.grade() == Path.Grade.HEALTHY);
            boolean noneMoved = path.longestMoved < Math.min(FULL_PACKET, longestSinceReturn);
            failuresInRow = alone && noneMoved ? failuresInRow + 1 : 0;
            failedAt = clock.now();
            longestSinceReturn = 0;
            path.longestMoved = 0;
        }
        healthy = path.health() == Path.MAX_HEALTH;
    }

    boolean isTestDue() {
        return untested && path.isConnected();
    }

    /** Returns whether filler has gone, behind which small messages and pings stop if the path drops it. */
    boolean testEvery(long nanos) {
        return untested && clock.now() - testedAt >= nanos && test() && canPad;
    }

    /** Returns whether an answer will show that the path is fit. One to a ping that must dial first does not. */
    boolean beforePing() {
        return longest == 0 || (!path.isHealthy() && test());
    }

    /** Returns false if there is no connection to put the filler on. */
    private boolean test() {
        boolean padded = path.local.link().pad(path.remote.nid, longest);
        canPad |= padded;
        if (!padded && (canPad || !path.isConnected())) {
            return false;
        }
        untested = false;
        testedAt = clock.now();
        return true;
    }

    /** Returns for how long pings are still to give the path no health. */
    long holdDownLeft() {
        if (healthy || canPad || failuresInRow < FAILURES_TO_HOLD_DOWN) {
            return 0;
        }
        int doublings = Math.min(failuresInRow - FAILURES_TO_HOLD_DOWN, MAX_DOUBLINGS);
        return failedAt + (FIRST_HOLD_DOWN << doublings) - clock.now();
    }
}
