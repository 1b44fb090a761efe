package io.jlnet.internal.rpc.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Metadata that is accepted is within the limits, and is written again as the same bytes. */
class MetadataFuzzTest extends FuzzTest {
    MetadataFuzzTest() {
        super(2000);
    }

    @Override
    protected List<byte[]> seeds() {
        return List.of(
                bytesOf(Metadata.NONE.with("a", "").with("b", "é€").with("traceparent", "00-01-02-01")),
                bytesOf(Metadata.NONE.with("k", "v".repeat(Metadata.MAX_BYTES - 1))));
    }

    private static byte[] bytesOf(Metadata metadata) {
        ByteBuffer bytes = ByteBuffer.allocate(metadata.size());
        metadata.write(bytes, 0);
        return bytes.array();
    }

    @Override
    protected boolean accepts(byte[] input) {
        Metadata read = Metadata.read(ByteBuffer.wrap(input), 0, input.length);
        if (read != null) {
            assertThat(read.size()).isBetween(1, Metadata.MAX_SIZE);
            assertThat(bytesOf(read)).isEqualTo(Arrays.copyOf(input, read.size()));
        }
        return read != null;
    }
}
