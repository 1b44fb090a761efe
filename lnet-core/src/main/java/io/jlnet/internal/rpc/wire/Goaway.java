package io.jlnet.internal.rpc.wire;

import java.nio.ByteBuffer;
import java.util.BitSet;

/** Lists the calls of a session that a closed server may have run. It has run no other, and never will. */
public final class Goaway {
    private static final int MAX_BITS = RpcHeader.MAX_BODY * Byte.SIZE;

    private final long unknownUpTo;
    private final BitSet mayHaveRun;

    private Goaway(long unknownUpTo, BitSet mayHaveRun) {
        this.unknownUpTo = unknownUpTo;
        this.mayHaveRun = mayHaveRun;
    }

    /**
     * Takes the id up to which nothing is known, and the ids that may have run. Only the highest ids fit the bitmap.
     */
    public static Goaway of(long unknownUpTo, long[] ids) {
        long floor = unknownUpTo;
        for (long id : ids) {
            floor = Math.max(floor, id - MAX_BITS);
        }
        BitSet bits = new BitSet();
        for (long id : ids) {
            if (id > floor) {
                bits.set((int) (id - floor - 1));
            }
        }
        return new Goaway(floor, bits);
    }

    public static Goaway read(RpcHeader header, ByteBuffer body) {
        return new Goaway(header.call, BitSet.valueOf(body));
    }

    /** Fills in the header, and returns the body. */
    public ByteBuffer write(RpcHeader header, long client, long incarnation) {
        header.reset(RpcHeader.GOAWAY, client, incarnation, unknownUpTo);
        return ByteBuffer.wrap(mayHaveRun.toByteArray());
    }

    public boolean mayHaveRun(long id) {
        return id <= unknownUpTo || (id - unknownUpTo <= MAX_BITS && mayHaveRun.get((int) (id - unknownUpTo - 1)));
    }
}
