package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.QueuePair.Capacity;
import io.jlnet.o2ib.internal.verbs.VerbsException;

/** The limits and habits of the devices that the in-memory verbs stand in for. */
public enum DeviceProfile {
    SOFT_ROCE("rxe0", 1_048_576, 32, 32_767, 512),
    CONNECTX3("mlx4_0", 16_351, 32, 4_194_303, 912),
    /** The physical function of a card that has SR-IOV on. */
    CONNECTX3_SRIOV("mlx4_0", 16_351, 32, 4_194_303, 912),
    CONNECTX3_VF("mlx4_1", 16_351, 32, 4_194_303, 912),
    CONNECTX5("mlx5_0", 32_768, 30, 4_194_303, 828);

    private static final int PIECE_BYTES = 16;
    private static final int SEND_QUEUE_BYTES = 2 << 20;

    final String deviceName;
    final int maxWorkRequests;
    final int maxSges;
    final int maxCompletions;
    private final int maxInline;

    DeviceProfile(String deviceName, int maxWorkRequests, int maxSges, int maxCompletions, int maxInline) {
        this.deviceName = deviceName;
        this.maxWorkRequests = maxWorkRequests;
        this.maxSges = maxSges;
        this.maxCompletions = maxCompletions;
        this.maxInline = maxInline;
    }

    public boolean hasWindows() {
        return advertisesWindows() && this != CONNECTX3_SRIOV;
    }

    boolean advertisesWindows() {
        return this != CONNECTX3_VF;
    }

    /** Cards purge a destroyed queue pair's completions, check who invalidates a window, and set a key's top bit. */
    boolean isCard() {
        return this != SOFT_ROCE;
    }

    /** The address of a host's first region: 0, or one that is negative as a long. */
    long firstAddress() {
        return isCard() ? 0 : 0xffff_8880_0000_0000L;
    }

    Capacity grant(Capacity wanted) throws VerbsException {
        if (outside(wanted.sends(), maxWorkRequests)
                || outside(wanted.receives(), maxWorkRequests)
                || outside(wanted.sges(), maxSges)
                || outside(wanted.inlineBytes(), maxInline)) {
            throw Call.CREATE_QUEUE_PAIR.failure(VerbsException.EINVAL);
        }
        int body = Math.max(wanted.sges() * PIECE_BYTES, wanted.inlineBytes());
        if (!isCard()) {
            return new Capacity(wanted.sends(), wanted.receives(), wanted.sges(), body);
        }
        int slot = slotBytes(body);
        int queueBytes = powerOfTwo(wanted.sends() * slot);
        if (queueBytes > SEND_QUEUE_BYTES) {
            throw Call.CREATE_QUEUE_PAIR.failure(this == CONNECTX5 ? VerbsException.EINVAL : VerbsException.ENOMEM);
        }
        return new Capacity(queueBytes / slot, powerOfTwo(wanted.receives()), wanted.sges(), body);
    }

    /** A send slot holds its pieces or its inline bytes, and a queue is a power of two of bytes. */
    private int slotBytes(int body) {
        return this == CONNECTX5 ? Math.max(256, (196 + body + 63) & -64) : powerOfTwo(64 + body);
    }

    /** A card's queues lie in the process's own memory, and so count as pinned. */
    int queuePairBytes(Capacity granted) {
        int sendQueue = powerOfTwo(granted.sends() * slotBytes(granted.inlineBytes()));
        return isCard() ? sendQueue + granted.receives() * PIECE_BYTES : 0;
    }

    int completionQueueBytes(int entries) {
        return isCard() ? powerOfTwo(entries + 1) * 64 : 0;
    }

    /** Doorbell records share pinned pages: on mlx5 a cache line each, on mlx4 a few bytes on pages for each kind. */
    long doorbellPages(int queuePairs, int completionQueues, int pageSize) {
        if (this == CONNECTX5) {
            return pagesFor((queuePairs + completionQueues) * 128L, pageSize);
        }
        return isCard() ? pagesFor(queuePairs * 4L, pageSize) + pagesFor(completionQueues * 8L, pageSize) : 0;
    }

    static long pagesFor(long bytes, int pageSize) {
        return (bytes + pageSize - 1) / pageSize;
    }

    private static boolean outside(int value, int max) {
        return value < 0 || value > max;
    }

    private static int powerOfTwo(int atLeast) {
        return atLeast <= 1 ? 1 : Integer.highestOneBit(atLeast - 1) << 1;
    }
}
