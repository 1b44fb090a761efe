package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.runtime.loop.Scheduler;
import java.util.concurrent.TimeUnit;

/**
 * Detects a path that passes pings but drops long packets, as one with a wrong MTU does. If the link can send padding,
 * pings queue behind that. Otherwise a path that keeps failing at its first long message is held down for ever longer.
 */
final class MtuCheck {
    /** The largest RDMA MTU. */
    private static final int FULL_PACKET = 4096;
    /** One such failure could also be a cable that is cut again just as it comes back. */
    private static final int FAILURES_TO_HOLD_DOWN = 2;

    private static final long FIRST_HOLD_DOWN = TimeUnit.SECONDS.toNanos(30);
    private static final int MAX_DOUBLINGS = 4;

    /** The length of the longest message on any path to the peer, since none may have passed on this one. */
    int longest;

    private final Path path;
    private final Scheduler clock;

    /** Whether there were long messages since the last padding. */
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
            // Count it only if another path still works: a peer that restarts fails all its paths.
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

    /** Returns whether padding was sent. If the path drops it, small messages and pings stall behind it. */
    boolean testEvery(long nanos) {
        return untested && clock.now() - testedAt >= nanos && test() && canPad;
    }

    /** Returns whether a reply will show that the path works. The reply to a ping that must dial first does not. */
    boolean beforePing() {
        return longest == 0 || (!path.isHealthy() && test());
    }

    /** Returns false if there is no connection to send the padding on. */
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

    /** Returns how much longer answered pings must not raise the path's health. */
    long holdDownLeft() {
        if (healthy || canPad || failuresInRow < FAILURES_TO_HOLD_DOWN) {
            return 0;
        }
        int doublings = Math.min(failuresInRow - FAILURES_TO_HOLD_DOWN, MAX_DOUBLINGS);
        return failedAt + (FIRST_HOLD_DOWN << doublings) - clock.now();
    }
}
