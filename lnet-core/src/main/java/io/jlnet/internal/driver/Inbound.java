package io.jlnet.internal.driver;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A message on its way in. The link fills in the header, calls {@link #submit}, moves the payload as the verdict says,
 * and then always calls {@link #finish}, exactly once, even if it never submitted.
 */
public abstract class Inbound extends Linked<Inbound> {
    /** What to do with the payload. */
    public enum Verdict {
        /** Store its first {@link #length} bytes in {@link #memory} at {@link #offset}, and discard the rest. */
        ACCEPT,
        /** Discard it. */
        DROP,
        /** Hold it until the {@link Resumer} is called. Until then this object is in one of the engine's queues. */
        LATER,
        /** The header is one that no correct peer sends: close the connection. */
        FATAL
    }

    /** Receives a deferred verdict. It is not called after {@link #finish}. */
    @FunctionalInterface
    public interface Resumer {
        /** The verdict is {@link Verdict#ACCEPT} or {@link Verdict#DROP}. */
        void resume(Inbound message, Verdict verdict);
    }

    public final Header header = new Header();
    /** The last hop. */
    public Nid sender = Nid.ANY;
    /** Set for a GET that the link answers by itself. The three fields below then give the bytes to send. */
    public boolean direct;

    public Memory memory = Memory.EMPTY;
    public long offset;
    public int length;

    public abstract Verdict submit(Resumer resumer);

    /** Copies bytes to their place in an accepted payload. Returns why the sink cannot take them, or null. */
    public final @Nullable Fault store(int payloadOffset, ByteBuffer from, int at, int count) {
        try {
            memory.copyFrom(offset + payloadOffset, from, at, count);
            return null;
        } catch (RuntimeException e) {
            return Fault.ofMemory(e);
        }
    }

    /**
     * Ends the message: its payload was moved or discarded, or has failed. No device may access its memory any more.
     */
    public abstract void finish(@Nullable Fault failure);
}
