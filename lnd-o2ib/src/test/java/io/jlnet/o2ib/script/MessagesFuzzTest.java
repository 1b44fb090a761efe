package io.jlnet.o2ib.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.wire.Layout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A connected peer's messages, at a real link with a PUT and a GET under way. The rig checks what is left of them. */
class MessagesFuzzTest extends FuzzTest {
    private static final int LENGTH = 5000;

    /** What the link is waiting for. The in-memory verbs give the same keys and addresses each time. */
    private record Scene(PeerConnection connection, long putCookie, long getCookie, Frame.Descriptor sink) {}

    MessagesFuzzTest() {
        super(10);
    }

    private static Scene prepare(Rig rig, ByteOrder order) throws Exception {
        rig.start(Rig.DEFAULTS);
        rig.peer.order = order;
        PeerConnection connection = rig.peer.connect();
        // What is sent as it is spends no credit on this side's books, so they must not count those that come back.
        connection.credits = Integer.MIN_VALUE;
        rig.engine.store = Memory.wrap(ByteBuffer.allocate(LENGTH));
        rig.put(Memory.wrap(ByteBuffer.allocate(LENGTH)));
        long putCookie = connection.expect(Frame.PUT_REQ).cookie();
        rig.get(rig.registered(new byte[LENGTH]), true);
        long getCookie = connection.expect(Frame.GET_REQ).cookie();
        return new Scene(connection, putCookie, getCookie, rig.peer.sink(LENGTH).describe(1000, LENGTH - 1000));
    }

    @Override
    protected List<byte[]> seeds() throws Exception {
        List<byte[]> seeds = new ArrayList<>();
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            try (Rig rig = new Rig(DeviceProfile.CONNECTX5, true)) {
                Scene scene = prepare(rig, order);
                Frames say = scene.connection.frames;
                scene.connection.sendAsItIs(say.putRequest(LENGTH, 3));
                long sinkCookie = scene.connection.expect(Frame.PUT_ACK).sinkCookie();
                seeds.add(input(
                        say.putRequest(LENGTH, 3),
                        say.completion(Frame.PUT_DONE, sinkCookie, 0),
                        say.putAck(scene.putCookie, 4, scene.sink),
                        say.completion(Frame.GET_DONE, scene.getCookie, LENGTH)));
                seeds.add(input(
                        say.immediate(new byte[9]),
                        say.noop().withChecksum(true),
                        say.getRequest(5, scene.sink),
                        say.completion(Frame.PUT_NAK, scene.putCookie, 0)));
            }
        }
        return seeds;
    }

    private static byte[] input(Frame... frames) {
        return Inputs.join(
                Stream.of(frames).map(frame -> Inputs.part(0, frame.toArray())).toArray(byte[][]::new));
    }

    /** A part's kind picks the engine's verdict. */
    @Override
    protected boolean accepts(byte[] input) throws Exception {
        try (Rig rig = new Rig(DeviceProfile.CONNECTX5, true)) {
            PeerConnection connection = prepare(rig, ByteOrder.LITTLE_ENDIAN).connection;
            for (Inputs.Part part : Inputs.parts(input)) {
                if (!connection.ended && part.bytes().length > 0 && part.bytes().length <= Layout.MAX_MESSAGE) {
                    rig.engine.verdict = List.of(Inbound.Verdict.ACCEPT, Inbound.Verdict.DROP, Inbound.Verdict.LATER)
                            .get(part.kind() % 3);
                    connection.sendAsItIs(new Frame(part.buffer()));
                    rig.settle();
                }
            }
            assertThat(rig.fabric.takeViolations())
                    .as("apart from writes to a sink that the peer has made up")
                    .allMatch(each -> each.contains("of host 2 refused a write"));
            assertThat(rig.engine.peersDown).noneMatch(fault -> fault.reason() == Reason.SYSTEM_ERROR);
            return !connection.ended && !rig.engine.arrivals.isEmpty() && rig.engine.protocolErrors == 0;
        }
    }
}
