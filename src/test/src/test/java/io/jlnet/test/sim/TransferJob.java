package io.jlnet.test.sim;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;

/** A PUT or a GET, with a match entry of its own at the far end. That may be short, late, unlinked early or missing. */
final class TransferJob extends Job implements TransferListener, MatchListener {
    static final int LAZY_PORTAL = 8;

    private static final int PORTAL = 7;

    private final boolean isPut;
    private final boolean acknowledged;
    private final int portal;
    private final int entryLength;
    private Transfer transfer;
    private Payload own;
    private Payload theirs;
    private boolean unlinked;

    TransferJob(long id, JobSpec spec) {
        super(id, spec);
        isPut = spec.kind() == JobSpec.Kind.PUT;
        acknowledged = !isOdd(4);
        portal = isPut && isOdd(8) ? LAZY_PORTAL : PORTAL;
        entryLength = isOdd(8) ? context.random.between(0, spec.length()) : spec.length();
        if (portal == LAZY_PORTAL) {
            context.clock.after(context.random.spread(Clock.MICRO, 4 * Clock.SECOND), this::expose);
        } else if (!isOdd(20)) {
            expose();
        }
    }

    private boolean isOdd(int oneIn) {
        return !spec.plain() && context.random.oneIn(oneIn);
    }

    private void expose() {
        Incarnation target = spec.to().node;
        if (!target.isOpen()) {
            return;
        }
        theirs = target.payloads.lend(this, entryLength);
        MatchEntry entry = target.api
                .newMatchEntry()
                .portal(portal)
                .matchBits(id)
                .options(isPut ? MatchOption.PUT : MatchOption.GET, MatchOption.REMOTE_OFFSET, MatchOption.TRUNCATE)
                .buffer((isPut ? theirs : theirs.fill()).buffer);
        entry.attach(this);
        if (portal != LAZY_PORTAL && isOdd(6)) {
            context.clock.after(context.random.spread(Clock.MICRO, Clock.SECOND), entry::unlink);
        }
    }

    @Override
    void send() {
        own = node.payloads.lend(this, spec.length());
        transfer = node.idleTransfers.isEmpty() ? node.api.newTransfer() : node.idleTransfers.pop();
        transfer.to(spec.target())
                .from(spec.source())
                .portal(portal)
                .matchBits(id)
                .acknowledged(acknowledged)
                .exactLength(context.random.oneIn(2))
                .timeout(Duration.ofNanos(spec.timeout()))
                .buffer((isPut ? own.fill() : own).buffer);
        context.require(isPut ? transfer.put(this) : transfer.get(this), Check.PROGRESS, () -> this + " is refused");
    }

    @Override
    void cancel() {
        if (transfer != null) {
            transfer.cancel();
        }
    }

    @Override
    boolean isConfirmed() {
        return acknowledged || !isPut;
    }

    @Override
    public void onSuccess(Transfer done, long length) {
        onOutcome(null);
        requireLength(length, isConfirmed() ? entryLength : spec.length());
        if (!isPut) {
            own.requireFilled(length);
        }
    }

    private void requireLength(long length, int expected) {
        context.require(length == expected, Check.BYTES, () -> this + " moved " + length + " bytes, not " + expected);
    }

    @Override
    public void onFailure(Transfer done, LnetException why) {
        onOutcome(why);
    }

    @Override
    public void onRelease(Transfer done) {
        onReleased();
        own.release();
        transfer = null;
        node.idleTransfers.push(done);
    }

    @Override
    public void onEvent(MatchEvent event) {
        context.require(!unlinked, Check.OUTCOME, () -> this + " has an event after its entry's unlink");
        onArrival();
        if (event.failure() == null) {
            requireLength(event.length(), entryLength);
            theirs.requireFilled(event.length());
        }
    }

    @Override
    public void onUnlink(MatchEntry entry) {
        context.require(!unlinked, Check.OUTCOME, () -> "the entry of " + this + " is unlinked twice");
        unlinked = true;
        theirs.release();
    }
}
