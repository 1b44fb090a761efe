package io.jlnet.internal.driver;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;

/**
 * A message on its way out. From {@link Link#send} until it ends, the link may queue it and use its memory. It ends by
 * {@link #sent}, {@link #fetched} or {@link #failed}; by then it must be in no queue, and its memory out of any
 * device's reach. The engine reuses it at once.
 */
public abstract class Outbound extends Linked<Outbound> {
    /** A payload up to this size, which includes every RPC message, overtakes queued bulk where it can. */
    public static final int MAX_SMALL_PAYLOAD = 20 << 10;

    public final Header header = new Header();
    /** The next hop. */
    public Nid peer = Nid.ANY;

    public int peerPid;
    /** The payload of a PUT or REPLY, or the sink of a GET. */
    public Memory memory = Memory.EMPTY;

    public long offset;
    public int length;
    /** Whether this is a GET whose reply must fill the sink, so that a link may fetch it directly. */
    public boolean exactLength;

    /** For the link's own use. */
    public long linkDeadline;

    /** The link has sent the message, and no longer uses its memory. */
    public abstract void sent();

    /** The link has carried out an exact GET by itself, and no REPLY will come. */
    public abstract void fetched(int count);

    public abstract void failed(Fault why, boolean mayHaveArrived);
}
