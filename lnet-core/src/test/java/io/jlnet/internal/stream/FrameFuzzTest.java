package io.jlnet.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A frame that is accepted keeps to the limits, and is written again as the same bytes. */
class FrameFuzzTest extends FuzzTest {
    FrameFuzzTest() {
        super(2000);
    }

    static byte[] bytesOf(Frame frame) {
        ByteBuffer bytes = ByteBuffer.allocate(Frame.SIZE + (frame.kind == Frame.DATA ? frame.length : 0));
        frame.encode(bytes.order(ByteOrder.LITTLE_ENDIAN));
        return bytes.array();
    }

    static byte[] frame(int kind, long offset, int length) {
        Frame frame = new Frame().start(kind, 3, 5);
        frame.offset = offset;
        frame.length = length;
        return bytesOf(frame);
    }

    @Override
    protected List<byte[]> seeds() {
        return List.of(
                frame(Frame.OPEN, 0, 0),
                frame(Frame.DATA, 7, 9),
                frame(Frame.OFFER, 16, Node.MTU),
                frame(Frame.FIN, 9, 1));
    }

    @Override
    protected boolean accepts(byte[] input) {
        Frame frame = new Frame();
        if (!frame.decode(ByteBuffer.wrap(input).order(ByteOrder.LITTLE_ENDIAN), 0, input.length)) {
            return false;
        }
        assertThat(frame.length).isBetween(0, Node.MTU);
        assertThat(frame.offset + frame.length).isNotNegative();
        byte[] again = bytesOf(frame);
        System.arraycopy(input, 2, again, 2, 2);
        assertThat(again).hasSameSizeAs(input).startsWith(Arrays.copyOf(input, Frame.SIZE));
        return true;
    }

    @Test
    void theLayoutIsAsDocumented() {
        Frame frame = new Frame().start(Frame.OFFER, 3, 4);
        frame.length = 2;
        frame.received = 6;
        frame.known = 7;
        frame.read = 5;
        frame.offset = 8;
        frame.ports(9, 10);
        long[] words = new long[8];
        ByteBuffer.wrap(bytesOf(frame))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(words);
        assertThat(words).containsExactly(0x2_0000_0601L, 3, 4, 6, 7, 5, 8, 0xa_0009);
    }
}
