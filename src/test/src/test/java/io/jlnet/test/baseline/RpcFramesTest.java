package io.jlnet.test.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.internal.rpc.wire.Goaway;
import io.jlnet.internal.rpc.wire.Status;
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
        Frame request = frame(Frame.REQUEST);
        request.flags = Frame.HAS_SOURCE | Frame.HAS_SINK | Frame.CHECKSUMS;
        request.watermark = 0x0301;
        request.microsLeft = 1_000_000;
        request.bulkKey = 0xabcd0000L;
        request.bulkLength = 5L << 30;
        request.code = 7;
        note("request", request);
        for (Status status : Status.values()) {
            Frame reply = frame(Frame.REPLY);
            reply.status = status;
            reply.code = -2;
            reply.returnAddress(Frame.returnAddress(0x89abcdef, 0x1_8000_0302L, true));
            note("reply " + status, reply);
        }
        note("cancel", frame(Frame.CANCEL));
        Frame checksum = frame(Frame.CHECKSUM);
        checksum.bulkKey = 3 << 20;
        checksum.bulkLength = 1 << 20;
        checksum.code = 0xe3069283;
        note("checksum", checksum);
        Frame goaway = new Frame();
        ByteBuffer ran =
                Goaway.of(0x0302, new long[] {0x0303, 0x030c}).write(goaway, checksum.client, checksum.incarnation);
        note("goaway", goaway);
        byte[] bitmap = new byte[ran.remaining()];
        ran.get(bitmap);
        lines.add("goaway's body: " + HexFormat.of().formatHex(bitmap));

        lines.add("match bits of the service 'blocks': " + Long.toHexString(Frame.serviceBits("blocks")));
        for (Field field : Frame.class.getFields()) {
            if (Modifier.isStatic(field.getModifiers())) {
                lines.add(field.getName() + " = " + field.get(null));
            }
        }
        Baseline.STORED.check("rpc.txt", lines);
    }

    private static Frame frame(int kind) {
        return new Frame().reset(kind, 0x1817161514131211L, 0x2827262524232221L, 0x0302);
    }

    private void note(String name, Frame frame) {
        ByteBuffer bytes = ByteBuffer.allocate(Frame.SIZE).order(ByteOrder.LITTLE_ENDIAN);
        frame.encode(bytes);
        lines.add(name + ": " + HexFormat.of().formatHex(bytes.array()));
        Frame read = new Frame();
        assertThat(read.decode(bytes, 0, Frame.SIZE)).as(name).isTrue();
        assertThat(read).as(name).usingRecursiveComparison().isEqualTo(frame);
    }
}
