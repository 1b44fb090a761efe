package io.jlnet.internal.ops.selftest.wire;

import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The RPC that a test repeats. None can be made that would harm a kernel server. */
public record Workload(Kind kind, int size, Check check) {
    public static final Workload PING = new Workload(Kind.PING, 0, Check.NONE);
    /** What a page counts for, in a session without {@link SrpcMessage#BYTE_LENGTHS}. */
    public static final int PAGE = 4096;

    public static final int MAX_CONCURRENCY = 1024;

    public Workload {
        if (kind != Kind.PING) {
            requireSize(size);
        }
    }

    public static boolean isSize(long size) {
        return size > 0 && size <= Node.MTU && size % Long.BYTES == 0;
    }

    public static int requireSize(long size) {
        if (isSize(size)) {
            return (int) size;
        }
        throw new IllegalArgumentException("a size of " + size + " bytes is refused: "
                + (size > 0 && size <= Node.MTU
                        ? "one that is not a multiple of 8 crashes a kernel's lnet_selftest"
                        : "one transfer moves 8 bytes to 1 MiB, and asking a kernel for more or less can crash it"));
    }

    /** Returns what a TEST request asks of a client, or null if that is not valid. */
    public static @Nullable Workload askedBy(SrpcMessage test) {
        ByteBuffer bytes = test.bytes;
        if (bytes.getInt(SrpcLayout.TEST_SERVICE) == SrpcService.PING.id) {
            return PING;
        }
        int length = bytes.getInt(SrpcLayout.TEST_BULK_LENGTH);
        if (test.features() == 0) {
            return bulk(
                    bytes.getInt(SrpcLayout.TEST_BULK_OPERATION),
                    (long) length * PAGE,
                    bytes.getInt(SrpcLayout.TEST_OLD_BULK_CHECK));
        }
        // The offset only shifts a kernel client's buffer within its pages.
        return bytes.getInt(SrpcLayout.TEST_BULK_OFFSET) % Long.BYTES != 0
                ? null
                : bulk(
                        bytes.getShort(SrpcLayout.TEST_BULK_OPERATION),
                        length,
                        bytes.getShort(SrpcLayout.TEST_BULK_CHECK));
    }

    private static @Nullable Workload bulk(int operation, long size, int checkCode) {
        Kind kind = Kind.withBulkCode(operation);
        Check check = Check.withCode(checkCode);
        return kind == null || check == null || !isSize(size) ? null : new Workload(kind, (int) size, check);
    }

    /** Writes this into a TEST request of a session with {@link SrpcMessage#BYTE_LENGTHS}. */
    public void describeIn(SrpcMessage test) {
        test.bytes.putInt(SrpcLayout.TEST_SERVICE, kind.service.id);
        if (kind != Kind.PING) {
            test.bytes
                    .putShort(SrpcLayout.TEST_BULK_OPERATION, (short) kind.bulkCode)
                    .putShort(SrpcLayout.TEST_BULK_CHECK, (short) check.code)
                    .putInt(SrpcLayout.TEST_BULK_LENGTH, size);
        }
    }
}
