package io.jlnet.o2ib.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.internal.wire.Rejection;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The private data of requests, acceptances and rejections, at a real link. */
class HandshakeFuzzTest extends FuzzTest {
    private static final int REQUEST = 0;
    private static final int ACCEPT = 1;
    private static final int REJECT = 2;

    /** All that a request has room for. The connection manager pads what is shorter. */
    private static final int SIZE = 56;

    private static final int MOST_PARTS = 4;

    HandshakeFuzzTest() {
        super(8);
    }

    @Override
    protected List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            Frames say = new Frames(order, Rig.PEER, 7, Rig.NID, 0);
            seeds.add(Inputs.part(REQUEST, say.request(8, 257).toArray()));
            seeds.add(Inputs.join(
                    Inputs.part(REJECT, say.rejection(Rejection.RDMA_FRAGS, 8, 256)),
                    Inputs.part(
                            ACCEPT,
                            say.to(Rig.STAMP).handshake(Frame.CONNACK, 8, 256).toArray())));
        }
        Frames say = new Frames(ByteOrder.LITTLE_ENDIAN, Rig.PEER, 7, Rig.NID, 0);
        seeds.add(Inputs.part(
                REQUEST, say.request(8, 257).withPorts(true, 0, 0, 42).toArray()));
        seeds.add(Inputs.part(
                REQUEST, say.request(8, 257).withPorts(false, 9001, 987, 42).toArray()));
        return seeds;
    }

    @Override
    protected boolean accepts(byte[] input) throws Exception {
        try (Rig rig = new Rig(DeviceProfile.CONNECTX5, true)) {
            rig.start(Rig.DEFAULTS);
            for (Inputs.Part part :
                    Inputs.parts(input).stream().limit(MOST_PARTS).toList()) {
                Frame frame = new Frame(ByteBuffer.wrap(Arrays.copyOf(part.bytes(), SIZE)));
                frame.bytes.order(
                        frame.bytes.getInt(0) == Frame.MAGIC ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
                if (part.kind() % 3 == REQUEST) {
                    request(rig, frame);
                } else {
                    answer(rig, frame, part.kind() % 3 == ACCEPT);
                }
                if (!rig.engine.peersUp.isEmpty()) {
                    return true;
                }
            }
            return false;
        }
    }

    private static void request(Rig rig, Frame request) throws VerbsException {
        PeerConnection connection = rig.peer.dial(request);
        connection.frames = senderOf(request);
        if (connection.established) {
            assertThat(request.type()).isEqualTo(Frame.CONNREQ);
            assertThat(connection.handshake.depth()).isPositive().isLessThanOrEqualTo(request.depth());
        } else {
            assertThat(connection.rejectionReason()).isBetween(Rejection.CONN_RACE, Rejection.EARLY);
        }
    }

    private static void answer(Rig rig, Frame answer, boolean accept) throws VerbsException {
        if (rig.peer.unansweredRequests() == 0) {
            rig.put(Memory.EMPTY);
            rig.settle();
        }
        if (rig.peer.unansweredRequests() > 0) {
            PeerConnection connection = rig.peer.awaitRequest();
            connection.frames = senderOf(answer);
            if (accept) {
                connection.answer(answer);
            } else {
                connection.reject(answer.toArray());
            }
            rig.pass(Duration.ofMillis(250));
        }
    }

    private static Frames senderOf(Frame frame) {
        return new Frames(
                frame.bytes.order(),
                Nid.fromLong(frame.bytes.getLong(Frame.AT_SOURCE)),
                frame.sourceStamp(),
                Rig.NID,
                Rig.STAMP);
    }
}
