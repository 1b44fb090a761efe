package io.jlnet.internal.host;

import io.jlnet.internal.host.LockTable.Holder;
import io.jlnet.internal.host.checks.ConflictChecks;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes one plain NID for a node or a client. A node that finds the lock taken opens a request, and keeps it until it
 * has the lock. Whoever takes the lock looks for requests afterwards, so one of the two always sees the other.
 */
record NidClaims(HostFiles files, HostInterface chosen, int port) {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** A holder looks for requests every second. */
    private static final int PAUSES_FOR_HOLDER = 50;

    /** See {@link Host#claim(HostInterface, int, boolean)}. */
    Host.Claim forNode(boolean listens) throws IOException {
        NidLock lock = unlessRequested(NidLock.tryTake(nid()));
        if (lock != null) {
            return new Held(lock, null, !listens);
        }
        // A lock that is bound but not yet connected looks like another program's socket.
        LockSupport.parkNanos(PAUSE_NANOS);
        LockTable seen = table();
        refuseIf(seen.obstacle(listens));
        Held held = new Held(null, NidLock.request(nid(), listens ? port : 0), !listens);
        try {
            int pauses = seen.holder() == Holder.OTHER_PROGRAM ? 0 : PAUSES_FOR_HOLDER;
            while (!held.tryLock() && pauses-- > 0) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            if (!held.tryLock()) {
                LockTable now = table();
                // Without /proc/net the holder is unknown, and may be a node.
                boolean blocked = !listens || now.holder() == Holder.NONE || now.blocks(true);
                refuseIf(blocked && !held.tryLock() ? now.describeHolder() : null);
            }
            return held;
        } catch (IOException | RuntimeException | Error e) {
            held.close();
            throw e;
        }
    }

    /** See {@link Host#borrow}. */
    Host.Claim forClient() throws IOException {
        NidLock lock = unlessRequested(NidLock.tryBorrow(nid()));
        if (lock != null) {
            return new Held(lock, null, true);
        }
        LockTable seen = table();
        if (seen.holder() == Holder.OTHER_PROGRAM) {
            // It may be another client's lock that is not yet connected.
            LockSupport.parkNanos(PAUSE_NANOS);
            seen = table();
        }
        refuseIf(seen.requester());
        refuseIf(seen.blocks(false) ? seen.describeHolder() : null);
        throw new LnetException(Reason.BUSY, seen.describeHolder());
    }

    private @Nullable NidLock unlessRequested(@Nullable NidLock lock) throws LnetException {
        try {
            refuseIf(lock == null ? null : table().requester());
            return lock;
        } catch (LnetException | RuntimeException | Error e) {
            if (lock != null) {
                lock.close();
            }
            throw e;
        }
    }

    private void refuseIf(@Nullable String holder) throws LnetException {
        if (holder != null) {
            throw ConflictChecks.nidHeld(holder, chosen.name()).toException();
        }
    }

    private Nid nid() {
        return chosen.nid();
    }

    private LockTable table() {
        return new LockTable(files, nid(), port);
    }

    /** The lock, or the request for it. */
    private final class Held implements Host.Claim {
        private final boolean givesWay;
        private @Nullable NidLock lock;
        private @Nullable NidLock request;

        Held(@Nullable NidLock lock, @Nullable NidLock request, boolean givesWay) {
            this.lock = lock;
            this.request = request;
            this.givesWay = givesWay;
        }

        synchronized boolean tryLock() throws IOException {
            if (request != null) {
                lock = NidLock.tryTake(nid());
                if (lock != null) {
                    request.close();
                    request = null;
                }
            }
            return lock != null;
        }

        @Override
        public @Nullable String renew() {
            try {
                tryLock();
            } catch (IOException e) {
                // The request still shows that the NID is in use, and the next call tries again.
            }
            return givesWay ? table().requester() : null;
        }

        @Override
        public synchronized void close() {
            NidLock open = lock != null ? lock : request;
            lock = null;
            request = null;
            if (open != null) {
                open.close();
            }
        }
    }
}
