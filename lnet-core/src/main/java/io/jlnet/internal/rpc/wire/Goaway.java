package io.jlnet.internal.rpc.wire;

import java.nio.ByteBuffer;
import java.util.BitSet;

/** Which calls of a session a closed server may have run. It has run no other, and never will. */
public final class Goaway {
    private static final int MOST_BITS = RpcHeader.MAX_BODY * Byte.SIZE;

    private final long unknownUpTo;
    private final BitSet mayHaveRun;

    private Goaway(long unknownUpTo, BitSet mayHaveRun) {
        this.unknownUpTo = unknownUpTo;
        this.mayHaveRun = mayHaveRun;
    }

    /** Takes the id up to which nothing is known, and the ids that may have run. Only the highest are told apart. */
    public static Goaway of(long unknownUpTo, long[] ids) {
        long floor = unknownUpTo;
        for (long id : ids) {
            floor = Math.max(floor, id - MOST_BITS);
        }
        BitSet bits = new BitSet();
        for (long id : ids) {
            if (id > floor) {
                bits.set((int) (id - floor - 1));
            }
        }
        return new Goaway(floor, bits);
    }

    public static Goaway read(RpcHeader frame, ByteBuffer body) {
        return new Goaway(frame.call, BitSet.valueOf(body));
    }

    /** Fills in the header, and returns the body. */
    public ByteBuffer write(RpcHeader frame, long client, long incarnation) {
        frame.reset(RpcHeader.GOAWAY, client, incarnation, unknownUpTo);
        return ByteBuffer.wrap(mayHaveRun.toByteArray());
    }

    public boolean mayHaveRun(long id) {
        return id <= unknownUpTo || (id - unknownUpTo <= MOST_BITS && mayHaveRun.get((int) (id - unknownUpTo - 1)));
    }
}
