package io.jlnet.o2ib.script;

import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A scripted peer of a whole node, which runs in its own time. */
public final class LivePeer extends VerbsPeer {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    public LivePeer(Verbs verbs, Nid nid, Nid target) throws VerbsException {
        super(verbs, nid, target);
        // A node pings and pushes as it sees fit.
        dropsImmediates = true;
    }

    public LivePeer keepingImmediates() {
        dropsImmediates = false;
        return this;
    }

    @Override
    public void until(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("waited in vain for " + what);
            }
            if (poll() == 0) {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }
}
