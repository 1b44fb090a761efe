package io.jlnet.test.contract;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;

/** The ways that a caller can come by a buffer, which take different paths through a driver. */
enum BufferKind {
    POOLED {
        @Override
        Buffer make(Buffers buffers, int length) throws LnetException {
            return buffers.allocate(length);
        }
    },
    REGISTERED {
        @Override
        Buffer make(Buffers buffers, int length) throws LnetException {
            return buffers.register(ByteBuffer.allocateDirect(length));
        }
    },
    HEAP {
        @Override
        Buffer make(Buffers buffers, int length) {
            return buffers.wrap(ByteBuffer.allocate(length));
        }
    };

    abstract Buffer make(Buffers buffers, int length) throws LnetException;
}
