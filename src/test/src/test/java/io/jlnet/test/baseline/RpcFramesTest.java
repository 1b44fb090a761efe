package io.jlnet.test.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.rpc.wire.Goaway;
import io.jlnet.internal.rpc.wire.Metadata;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** RPC headers of each kind and with each status, written and read back, and the numbers that address them. */
class RpcFramesTest {
    private final List<String> lines = new ArrayList<>();

    @Test
    void areAsRecorded() throws Exception {
        RpcHeader request = frame(RpcHeader.REQUEST);
        request.flags = RpcHeader.HAS_SOURCE | RpcHeader.HAS_SINK | RpcHeader.CHECKSUMS;
        request.watermark = 0x0301;
        request.microsLeft = 1_000_000;
        request.bulkKey = 0xabcd0000L;
        request.bulkLength = 5L << 30;
        request.code = 7;
        note("request", request);

        RpcHeader tagged = frame(RpcHeader.REQUEST);
        tagged.metadata(Metadata.NONE.with("k", "é").with("id", ""));
        ByteBuffer bytes =
                ByteBuffer.allocate(RpcHeader.SIZE + tagged.metadata.size()).order(ByteOrder.LITTLE_ENDIAN);
        tagged.encode(bytes);
        lines.add("request with metadata: " + HexFormat.of().formatHex(bytes.array()));
        for (ReplyStatus status : ReplyStatus.values()) {
            RpcHeader reply = frame(RpcHeader.REPLY);
            reply.status = status;
            reply.code = -2;
            reply.returnAddress(RpcHeader.returnAddress(0x89abcdef, 0x1_8000_0302L, true));
            note("reply " + status, reply);
        }
        note("cancel", frame(RpcHeader.CANCEL));
        note("parked", frame(RpcHeader.PARKED));
        RpcHeader checksum = frame(RpcHeader.CHECKSUM);
        checksum.bulkKey = 3 << 20;
        checksum.bulkLength = 1 << 20;
        checksum.code = 0xe3069283;
        note("checksum", checksum);
        RpcHeader goaway = new RpcHeader();
        ByteBuffer ran =
                Goaway.of(0x0302, new long[] {0x0303, 0x030c}).write(goaway, checksum.client, checksum.incarnation);
        note("goaway", goaway);
        byte[] bitmap = new byte[ran.remaining()];
        ran.get(bitmap);
        lines.add("goaway's body: " + HexFormat.of().formatHex(bitmap));

        lines.add("match bits of the service 'blocks': " + Long.toHexString(RpcHeader.serviceBits("blocks")));
        for (Field field : RpcHeader.class.getFields()) {
            if (Modifier.isStatic(field.getModifiers())) {
                lines.add(field.getName() + " = " + field.get(null));
            }
        }
        Baseline.STORED.check("rpc.txt", lines);
    }

    private static RpcHeader frame(int kind) {
        return new RpcHeader().reset(kind, 0x1817161514131211L, 0x2827262524232221L, 0x0302);
    }

    private void note(String name, RpcHeader frame) {
        ByteBuffer bytes = ByteBuffer.allocate(RpcHeader.SIZE).order(ByteOrder.LITTLE_ENDIAN);
        frame.encode(bytes);
        lines.add(name + ": " + HexFormat.of().formatHex(bytes.array()));
        RpcHeader read = new RpcHeader();
        assertThat(read.decode(bytes, 0, RpcHeader.SIZE)).as(name).isTrue();
        assertThat(read).as(name).usingRecursiveComparison().isEqualTo(frame);
    }
}
