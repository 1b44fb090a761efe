package io.jlnet.internal.rpc.wire;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import java.util.zip.CRC32C;

/** The CRC32C of bulk. */
public final class Checksums {
    private Checksums() {}

    public static int of(Buffer buffer, long offset, long length) throws LnetException {
        CRC32C sum = new CRC32C();
        buffer.slice(offset, length).addTo(sum);
        return (int) sum.getValue();
    }
}
