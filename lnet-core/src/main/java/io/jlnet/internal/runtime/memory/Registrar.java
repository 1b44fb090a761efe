package io.jlnet.internal.runtime.memory;

import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A device that needs memory pinned before it can use it. Its methods block, and are called off the loop. */
public interface Registrar {
    /**
     * Pins a direct buffer from 0 to its capacity; for reading only if the buffer is read-only.
     *
     * @return null if the system does not pin memory of its kind, which the device must then copy
     */
    @Nullable
    Registration register(ByteBuffer memory) throws LnetException;

    /** Returns whether a busy pool should grow by large slabs. Does not block. */
    default boolean wantsLargeSlabs() {
        return false;
    }

    /** As {@link #register}, for a slab of the pool, whose pages it may move first. A large one can be huge pages. */
    default @Nullable Registration registerSlab(ByteBuffer memory, boolean large) throws LnetException {
        return register(memory);
    }

    /** Memory that one device has pinned. */
    interface Registration {
        /** Unpins it. No transfer has it any more. */
        void close();
    }
}
