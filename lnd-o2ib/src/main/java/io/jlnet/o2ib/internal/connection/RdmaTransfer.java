package io.jlnet.o2ib.internal.connection;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.internal.device.Pinned;
import io.jlnet.o2ib.internal.device.Slot;
import io.jlnet.o2ib.internal.device.SlotPool;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.wire.IbType;
import io.jlnet.o2ib.internal.wire.RemoteSink;
import org.jspecify.annotations.Nullable;

/** The local side of one RDMA transfer, as source or sink, for a message of ours or of the peer's. Pooled. */
final class RdmaTransfer extends Linked<RdmaTransfer> implements SlotPool.User {
    final int index;
    final RemoteSink remote = new RemoteSink();
    private final EstablishedConnection connection;

    boolean live;
    long cookie;
    long peerCookie;
    long deadline;
    /** Exactly one of these two is set, except for a refusal, which has neither. */
    @Nullable
    Outbound outbound;

    @Nullable
    Inbound inbound;

    Memory memory = Memory.EMPTY;
    long offset;
    int length;

    /** The message to send next, after any writes; null to invalidate its memory window. */
    @Nullable
    IbType next;
    /** The message expected from the peer. A PUT_NAK counts as a PUT_ACK. */
    @Nullable
    IbType awaited;

    boolean isSink;
    boolean peerKnows;
    /** As a sink: the peer has reported completion, so only the key remains to be revoked. */
    boolean peerIsDone;
    /** The status of its last message: the byte count, or a negative errno. */
    int status;

    @Nullable
    Fault failure;

    @Nullable
    Slot slot;
    /** As a source: the bytes that are posted. */
    int written;

    /** As a sink: the long-lived registration that contains the bytes. */
    @Nullable
    Pinned backing;

    WindowPool.@Nullable ReusableWindow window;
    /** It has a window whose bind is not yet posted. */
    boolean needsBind;

    @Nullable
    MemoryRegion registration;

    /** The bytes to release to the node's {@link Registrations}. */
    int chargedBytes;

    int key;
    long address;

    RdmaTransfer(EstablishedConnection connection, int index) {
        this.connection = connection;
        this.index = index;
    }

    void reset() {
        live = false;
        outbound = null;
        inbound = null;
        memory = Memory.EMPTY;
        length = 0;
        awaited = null;
        isSink = false;
        peerKnows = false;
        peerIsDone = false;
        status = 0;
        failure = null;
        slot = null;
        written = 0;
        backing = null;
        window = null;
        needsBind = false;
        registration = null;
        chargedBytes = 0;
    }

    void carry(Memory bytes, long start, int count) {
        memory = bytes;
        offset = start;
        length = count;
    }

    @Override
    public Nid peer() {
        return connection.ends.peer();
    }

    @Override
    public void onSlot(Slot granted) {
        slot = granted;
        if (isSink) {
            connection.sinks.onSlot(this, granted);
        } else {
            connection.sources.onSlot(this, granted);
        }
    }

    /** As a sink: the bytes that a per-transfer registration pins. */
    int bytesToPin() {
        return requireNonNull(backing).pinnedBytesOf(address, length);
    }

    void onCharged() {
        chargedBytes = bytesToPin();
        connection.sinks.register(this);
    }

    @Override
    public void onNoMemory(Fault why) {
        if (isSink) {
            connection.sinks.onCannotExpose(this, why);
        } else {
            connection.sources.refuse(this, why);
        }
    }
}
