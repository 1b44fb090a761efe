package io.jlnet.socket.internal.frames;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.memory.FileSegment;
import io.jlnet.internal.runtime.memory.Memory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/**
 * One connection's messages that leave by {@code sendfile}. The socket keeps the file's own pages, so such a message
 * asks for socklnd's zero-copy acknowledgement, and ends only when that has come.
 */
public final class ZeroCopySends {
    private final LongSupplier nextCookie;
    private final LongSupplier clock;
    private final Map<Outbound, Long> queued = new HashMap<>();
    private final TreeMap<Long, Outbound> written = new TreeMap<>();
    /** The cookies of queued messages that are acknowledged already. */
    private final Set<Long> early = new HashSet<>();

    private long lastProgress;

    /** Cookies must not repeat among a peer's connections. */
    public ZeroCopySends(LongSupplier nextCookie, LongSupplier clock) {
        this.nextCookie = nextCookie;
        this.clock = clock;
    }

    /** Assigns a cookie to a message whose payload starts in a file and is large enough. */
    void offer(Outbound message) {
        if (startsFileRun(message.memory, message.offset, message.header.payloadLength)) {
            queued.put(message, nextCookie.getAsLong());
        }
    }

    static boolean startsFileRun(Memory memory, long offset, int wanted) {
        return memory.isFileBacked()
                && wanted >= Staging.MIN_DIRECT_RUN
                && memory.segment(memory.indexAt(offset)) instanceof FileSegment file
                && file.canTransfer();
    }

    /** Returns 0 for a message that is not sent by zero-copy. */
    long cookieOf(Outbound message) {
        return queued.isEmpty() ? 0 : queued.getOrDefault(message, 0L);
    }

    void forget(Outbound message) {
        if (!queued.isEmpty()) {
            early.remove(queued.remove(message));
        }
    }

    void onEarlyAcknowledgement(Outbound message, long first, long last) {
        long cookie = cookieOf(message);
        if (cookie >= first && cookie <= last) {
            early.add(cookie);
        }
    }

    /** Returns whether the message is a zero-copy send, which ends with its acknowledgement. */
    boolean onWritten(Outbound message) {
        long cookie = cookieOf(message);
        if (cookie != 0) {
            lastProgress = written.isEmpty() ? clock.getAsLong() : lastProgress;
            queued.remove(message);
            written.put(cookie, message);
            if (early.remove(cookie)) {
                onAcknowledged(cookie, cookie);
            }
        }
        return cookie != 0;
    }

    /** Ends those whose cookies lie in a range, both ends included. */
    void onAcknowledged(long first, long last) {
        for (Map.Entry<Long, Outbound> next; (next = written.ceilingEntry(first)) != null && next.getKey() <= last; ) {
            Outbound message = next.getValue();
            written.remove(next.getKey());
            lastProgress = clock.getAsLong();
            try {
                // A truncation zeroes the rest of the file's last page, in the socket too.
                message.memory.requirePresent(message.offset, message.header.payloadLength);
            } catch (RuntimeException e) {
                message.failed(Fault.ofMemory(e), true);
                continue;
            }
            message.sent();
        }
    }

    /** Returns whether the socket may hold pages of a file. */
    public boolean isUnderWay() {
        return !queued.isEmpty() || !written.isEmpty();
    }

    /** Returns for how long an acknowledgement has been due and none has come. */
    public long stalledNanos() {
        return written.isEmpty() ? 0 : clock.getAsLong() - lastProgress;
    }

    void abort(Fault why) {
        List<Outbound> unacknowledged = List.copyOf(written.values());
        queued.clear();
        written.clear();
        unacknowledged.forEach(message -> message.failed(why, true));
    }
}
