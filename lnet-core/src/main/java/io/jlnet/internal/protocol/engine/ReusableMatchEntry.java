package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.protocol.matching.Descriptor;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.internal.runtime.memory.Span;
import io.jlnet.internal.runtime.reuse.Uses;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/** A {@link MatchEntry}: its settings for the caller, and its life from attach to unlink on the loop. */
final class ReusableMatchEntry extends Descriptor implements MatchEntry {
    private final Engine engine;
    private final int lowestPortal;
    private final Uses uses = new Uses("the match entry is attached; wait for its unlink");
    private final Runnable begin = this::begin;
    private final Runnable applyUnlink = this::applyUnlink;
    private final Task end = Task.of(this::end);
    private @Nullable MatchListener listener;
    private int requestsUnderWay;

    ReusableMatchEntry(Engine engine, int lowestPortal) {
        super(new Span(engine.buffers));
        this.engine = engine;
        this.lowestPortal = lowestPortal;
    }

    @Override
    public MatchEntry portal(int index) {
        uses.requireIdle();
        portal = CallerAdmission.checkPortal(index, lowestPortal);
        return this;
    }

    @Override
    public MatchEntry matchBits(long bits) {
        uses.requireIdle();
        matchBits = bits;
        return this;
    }

    @Override
    public MatchEntry ignoreBits(long bits) {
        uses.requireIdle();
        ignoreBits = bits;
        return this;
    }

    @Override
    public MatchEntry from(Nid nid) {
        return from(nid, ANY_PID);
    }

    @Override
    public MatchEntry from(Nid nid, int pid) {
        uses.requireIdle();
        peer = requireNonNull(nid);
        peerPid = pid;
        return this;
    }

    @Override
    public MatchEntry buffer(Buffer buffer) {
        return buffer(buffer, 0, buffer.length());
    }

    @Override
    public MatchEntry buffer(Buffer buffer, long offset, long length) {
        uses.requireIdle();
        span.set(buffer, offset, length);
        return this;
    }

    @Override
    public MatchEntry options(MatchOption... chosen) {
        uses.requireIdle();
        options = 0;
        for (MatchOption option : chosen) {
            options |= bit(option);
        }
        return this;
    }

    @Override
    public MatchEntry threshold(long requests) {
        uses.requireIdle();
        if (requests < 1 && requests != -1) {
            throw new IllegalArgumentException("a threshold is positive, or -1 for none; not " + requests);
        }
        threshold = requests;
        return this;
    }

    @Override
    public MatchEntry maxSize(long bytes) {
        uses.requireIdle();
        if (bytes < 0) {
            throw new IllegalArgumentException("a size cannot be " + bytes);
        }
        maxSize = bytes;
        return this;
    }

    @Override
    public void attach(MatchListener reportTo) {
        requireNonNull(reportTo);
        if (portal < 0 || !(has(MatchOption.PUT) || has(MatchOption.GET))) {
            throw new IllegalStateException("a match entry needs a portal, and the option PUT or GET");
        }
        if (maxSize > span.length()) {
            throw new IllegalStateException(
                    "the maximum size, " + maxSize + ", is above the buffer's " + span.length());
        }
        CallerAdmission.admit(engine.entries, 0, span, has(MatchOption.PUT), uses);
        listener = reportTo;
        engine.receiver.change(begin);
    }

    private void begin() {
        if (engine.closing || uses.isCancelled()) {
            engine.loop.callBack(end);
        } else {
            engine.receiver.attach(portal, this);
        }
    }

    @Override
    public void unlink() {
        if (uses.cancel(uses.latest())) {
            engine.loop.dispatch(applyUnlink);
        }
    }

    private void applyUnlink() {
        if (uses.isCancelled()) {
            detach();
        }
    }

    void detach() {
        if (isQueued()) {
            engine.receiver.detach(portal, this);
            endIfIdle();
        }
    }

    /** Called when a request has been given its part of the buffer. */
    void onMatch() {
        requestsUnderWay++;
        if (isUsedUp() && !has(MatchOption.RETAIN)) {
            detach();
        }
    }

    void report(MatchEvent event) {
        MatchListener reportTo = requireNonNull(listener);
        try {
            reportTo.onEvent(event);
        } catch (RuntimeException | Error e) {
            engine.loop.report(e, reportTo);
        }
        requestsUnderWay--;
        endIfIdle();
    }

    long start() {
        return span.offset();
    }

    private void endIfIdle() {
        if (requestsUnderWay == 0 && !isQueued()) {
            engine.loop.callBack(end);
        }
    }

    private void end() {
        MatchListener reportTo = requireNonNull(listener);
        listener = null;
        span.release();
        engine.entries.leave();
        uses.end();
        try {
            reportTo.onUnlink(this);
        } catch (RuntimeException | Error e) {
            engine.loop.report(e, reportTo);
        }
    }
}
