package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.transport.PullProgress;
import io.jlnet.internal.rpc.transport.UnfinishedPulls;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.memory.Overlap;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One send's source, which the request that the call is made for is still pulling into. Only what has arrived is
 * exposed, and the server is told as that grows. On the loop.
 */
final class ArrivingSource implements MatchListener {
    /** The overlap is of the source and the pull's buffer, in that order. */
    private record Part(PullProgress pull, Overlap overlap) {
        /** Returns the offset in the source of its first byte that is not there yet, if any. */
        long firstMissing() {
            long there = Math.max(0, pull.arrived() - overlap.inSecond());
            return there < overlap.length() ? overlap.inFirst() + there : Long.MAX_VALUE;
        }
    }

    private final Client client;
    private final CallState call;
    private final Buffer source;
    private final long key;
    private final MatchListener reads;
    private final List<Part> parts;
    private final List<MatchEntry> windows = new ArrayList<>();
    private final Runnable listener = this::onProgress;
    private final Alarm repeat;
    private long ready;
    private int attached;
    private boolean withdrawn;
    /** Whether the request waits for the whole source. */
    private boolean holding;

    private ArrivingSource(
            Client client, CallState call, Buffer source, long key, MatchListener reads, List<Part> parts) {
        this.client = client;
        this.call = call;
        this.source = source;
        this.key = key;
        this.reads = reads;
        this.parts = parts;
        this.repeat = client.loop.newAlarm(this::sendReady);
    }

    /** Returns null if all of the source is there. {@code reads} is told of the server's GETs. */
    static @Nullable ArrivingSource of(Client client, CallState call, Buffer source, long key, MatchListener reads) {
        if (call.parent == null || !(call.parent.request instanceof UnfinishedPulls.Owner request)) {
            return null;
        }
        List<Part> parts = new ArrayList<>();
        for (PullProgress pull : request.pulls().list()) {
            Overlap.between(source, pull.buffer).forEach(overlap -> parts.add(new Part(pull, overlap)));
        }
        return parts.isEmpty() ? null : new ArrivingSource(client, call, source, key, reads, parts);
    }

    /** Returns false if it has aborted the call instead. */
    boolean expose() {
        parts.forEach(part -> part.pull.addListener(listener));
        return update();
    }

    private void onProgress() {
        if (client.loop.isCurrent()) {
            tellServer();
            return;
        }
        try {
            client.loop.execute(this::tellServer);
        } catch (IllegalStateException e) {
            // The node is closing, and ends the call.
        }
    }

    private void tellServer() {
        long before = ready;
        if (withdrawn || call.attempts.isEnding() || !update() || ready == before) {
            return;
        }
        if (!holding) {
            sendReady();
        } else if (ready == source.length()) {
            holding = false;
            call.attempts.sender.lastTrouble = null;
            // A call that was turned away meanwhile has no id until its next turn, which sends it.
            if (call.attempts.isQueued()) {
                call.attempts.send();
            }
        }
    }

    /** The latest READY is repeated, since a call that is parked sends no more copies. */
    private void sendReady() {
        repeat.set(ResendTimer.LONGEST_WAIT);
        call.attempts.sender.sendReady(ready);
    }

    private boolean update() {
        long there = source.length();
        for (Part part : parts) {
            Exception failure = part.pull.failure();
            if (failure != null && part.firstMissing() != Long.MAX_VALUE) {
                boolean late = failure instanceof LnetException known && known.reason() == Reason.TIMED_OUT;
                call.attempts.abort(
                        late ? Reason.TIMED_OUT : Reason.CANCELLED,
                        "the pull into the call's source failed: " + failure.getMessage());
                return false;
            }
            there = Math.min(there, part.firstMissing());
        }
        try {
            exposeUpTo(there);
            return true;
        } catch (IllegalStateException e) {
            call.attempts.onCannotExpose(e);
            return false;
        }
    }

    /** An entry cannot grow, so a longer one replaces it. GETs that the old one has taken still finish. */
    private void exposeUpTo(long end) {
        while (ready < end) {
            int index = (int) (ready / RpcHeader.WINDOW);
            long start = index * RpcHeader.WINDOW;
            long length = Math.min(RpcHeader.WINDOW, end - start);
            MatchEntry window = client.node
                    .newMatchEntry()
                    .portal(RpcHeader.BULK_PORTAL)
                    .from(call.target.server())
                    .matchBits(key + index)
                    .buffer(source, start, length)
                    .options(MatchOption.GET, MatchOption.REMOTE_OFFSET);
            window.attach(this);
            attached++;
            if (index < windows.size()) {
                windows.set(index, window).unlink();
            } else {
                windows.add(window);
            }
            ready = start + length;
        }
    }

    /** Returns whether no copy may go yet, since a server of revision 0 would pull at once. */
    boolean holdsRequest(Binding binding) {
        holding = ready < source.length()
                && binding.incarnation != 0
                && binding.revision == 0
                && !call.attempts.sender.mayHaveRun()
                && call.newFeature() == null;
        if (holding) {
            call.attempts.sender.lastTrouble = "the source is still arriving, and an older server needs all of it";
        }
        return holding;
    }

    /** Every copy says how much is ready, which makes up for a lost READY. */
    void describe(RpcHeader request) {
        if (ready < source.length()) {
            request.fields.putLong(RpcHeader.READY_FIELD, ready);
        }
    }

    void withdraw() {
        withdrawn = true;
        repeat.cancel();
        parts.forEach(part -> part.pull.removeListener(listener));
        windows.forEach(MatchEntry::unlink);
    }

    boolean isExposed() {
        return attached > 0;
    }

    @Override
    public void onEvent(MatchEvent event) {
        reads.onEvent(event);
    }

    @Override
    public void onUnlink(MatchEntry entry) {
        attached--;
        call.attempts.releaseIfDone();
    }
}
