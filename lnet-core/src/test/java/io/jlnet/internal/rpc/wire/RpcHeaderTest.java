package io.jlnet.internal.rpc.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The wire format is permanent: these values come from docs/rpc.md, and must never change. */
class RpcHeaderTest {
    private static void assertWire(RpcHeader frame, String hex) {
        byte[] golden = HexFormat.of().parseHex(hex.replace(" ", ""));
        ByteBuffer bytes = ByteBuffer.allocate(RpcHeader.SIZE).order(ByteOrder.LITTLE_ENDIAN);
        frame.encode(bytes);
        assertThat(bytes.array()).isEqualTo(golden);
        RpcHeader read = new RpcHeader();
        assertThat(read.decode(bytes, 0, golden.length)).isTrue();
        assertThat(read).usingRecursiveComparison().isEqualTo(frame);
    }

    private static RpcHeader frame(int kind) {
        return new RpcHeader().reset(kind, 0x1817161514131211L, 0x2827262524232221L, 0x0302);
    }

    @Test
    void request() {
        RpcHeader frame = frame(RpcHeader.REQUEST);
        frame.flags = RpcHeader.HAS_SINK | RpcHeader.CHECKSUMS;
        frame.watermark = 0x0301;
        frame.microsLeft = 1_000_000;
        frame.bulkKey = 0xabcd0000L;
        frame.bulkLength = 5L << 30;
        frame.code = 7;
        assertWire(
                frame,
                "4a525043 01 01 06 00 1112131415161718 2122232425262728 0203000000000000 0103000000000000"
                        + "40420f0000000000 0000cdab00000000 0000004001000000 07000000 48000000");
    }

    @Test
    void reply() {
        RpcHeader frame = frame(RpcHeader.REPLY);
        frame.status = ReplyStatus.SERVICE_ERROR;
        frame.code = -2;
        frame.returnAddress(RpcHeader.returnAddress(0x89abcdef, 0x1_8000_0302L, true));
        assertWire(
                frame,
                "4a525043 01 02 00 01 1112131415161718 2122232425262728 0203000000000000 0000000000000000"
                        + "0000000000000000 05060000efcdab89 0000000000000000 feffffff 48000000");
    }

    @Test
    void cancel() {
        assertWire(
                frame(RpcHeader.CANCEL),
                "4a525043 01 03 00 00 1112131415161718 2122232425262728 0203000000000000 0000000000000000"
                        + "0000000000000000 0000000000000000 0000000000000000 00000000 48000000");
    }

    @Test
    void goaway() {
        RpcHeader frame = new RpcHeader();
        ByteBuffer body = Goaway.of(0x0302, new long[] {0x0301, 0x0303, 0x030c})
                .write(frame, 0x1817161514131211L, 0x2827262524232221L);
        assertWire(
                frame,
                "4a525043 01 05 00 00 1112131415161718 2122232425262728 0203000000000000 0000000000000000"
                        + "0000000000000000 0000000000000000 0000000000000000 00000000 48000000");
        assertThat(body).isEqualTo(ByteBuffer.wrap(new byte[] {1, 2}));
        assertThat(LongStream.range(0x0301, 0x0400).filter(Goaway.read(frame, body)::mayHaveRun))
                .containsExactly(0x0301L, 0x0302L, 0x0303L, 0x030cL);
    }

    @Test
    void aGoawayWithTooManyIdsLeavesTheLowestUnknown() {
        RpcHeader frame = new RpcHeader();
        ByteBuffer body = Goaway.of(0, new long[] {5, 1_000_000}).write(frame, 1, 1);
        assertThat(body.remaining()).isEqualTo(RpcHeader.MAX_BODY);
        assertThat(LongStream.of(5, 6, 999_999, 1_000_000, 1_000_001, (1L << 32) + 1_000_000)
                        .filter(Goaway.read(frame, body)::mayHaveRun))
                .containsExactly(5L, 6L, 1_000_000L);
    }

    @Test
    void checksum() throws Exception {
        RpcHeader frame = frame(RpcHeader.CHECKSUM);
        frame.bulkKey = 1L << 32;
        frame.bulkLength = 9;
        frame.code = Checksums.of(Memory.wrap(StandardCharsets.US_ASCII.encode("0123456789")), 1, 9);
        assertWire(
                frame,
                "4a525043 01 04 00 00 1112131415161718 2122232425262728 0203000000000000 0000000000000000"
                        + "0000000000000000 0000000001000000 0900000000000000 839206e3 48000000");
    }

    @ParameterizedTest
    @CsvSource({
        "0,OK",
        "1,SERVICE_ERROR",
        "2,HANDLER_FAILED",
        "3,ABANDONED",
        "4,SERVER_CLOSED",
        "5,BAD_CHECKSUM",
        "6,BUSY",
        "7,NO_SUCH_OPERATION",
        "8,TOO_LARGE",
        "9,NO_MEMORY",
        "126,UNKNOWN",
        "128,BAD_REQUEST",
        "129,NO_SUCH_SERVICE",
        "130,WRONG_INCARNATION",
        "131,FORGOTTEN",
        "132,TRY_AGAIN",
        "255,BAD_REQUEST"
    })
    void statuses(int code, ReplyStatus status) {
        assertThat(ReplyStatus.of(code)).isEqualTo(status);
        assertThat(status.isRefusal()).isEqualTo(code >= 128);
    }

    @Test
    void addresses() {
        assertThat(RpcHeader.serviceBits("foobar")).isEqualTo(0x85944171f73967e8L);
        assertThat(List.of(RpcHeader.REQUEST_PORTAL, RpcHeader.REPLY_PORTAL, RpcHeader.BULK_PORTAL))
                .containsExactly(61, 62, 63);
    }
}
