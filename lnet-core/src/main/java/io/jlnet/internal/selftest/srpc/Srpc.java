package io.jlnet.internal.selftest.srpc;

import io.jlnet.internal.selftest.wire.Frame;
import io.jlnet.internal.selftest.wire.Layout;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Node;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** What the callers and callees of one test node or one run share: the node, fresh ids and the counts of STAT. */
public final class Srpc {
    public final Node node;
    public final Duration timeout;

    long errors;
    long sent;
    long received;
    long dropped;
    long expired;
    long bytesFetched;
    long bytesPushed;

    /** Random, since all on a node share one portal, and a late reply to an earlier run must match nothing. */
    private long nextId = ThreadLocalRandom.current().nextLong();

    /** The time-out is that of one call, and of each transfer of a callee. */
    public Srpc(Node node, Duration timeout) {
        this.node = node;
        this.timeout = timeout;
    }

    long newId() {
        return nextId++;
    }

    /** Messages this small are copied by every driver, so they take no pinned memory. */
    Buffer bufferOf(Frame frame) {
        return node.buffers().wrap(frame.bytes);
    }

    public void reportIn(Frame stat) {
        stat.bytes
                .putInt(Layout.STAT_ERRORS, (int) errors)
                .putInt(Layout.STAT_RPCS_SENT, (int) sent)
                .putInt(Layout.STAT_RPCS_RECEIVED, (int) received)
                .putInt(Layout.STAT_RPCS_DROPPED, (int) dropped)
                .putInt(Layout.STAT_RPCS_EXPIRED, (int) expired)
                .putLong(Layout.STAT_BULK_GET, bytesFetched)
                .putLong(Layout.STAT_BULK_PUT, bytesPushed);
    }
}
