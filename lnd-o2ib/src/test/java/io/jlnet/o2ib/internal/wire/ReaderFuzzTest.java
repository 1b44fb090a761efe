package io.jlnet.o2ib.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.Frames;
import io.jlnet.o2ib.script.Rig;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One message or rejection in a buffer that ends where it does, so that a read past its length throws. */
class ReaderFuzzTest extends FuzzTest {
    ReaderFuzzTest() {
        super(200);
    }

    @Override
    protected List<byte[]> seeds() {
        Frame.Descriptor sink = new Frame.Descriptor(1, List.of(new Frame.Fragment(4096, 8), new Frame.Fragment(0, 0)));
        List<byte[]> seeds = new ArrayList<>();
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            Frames say = new Frames(order, Rig.PEER, 7, Rig.NID, 9);
            Stream.of(
                            say.request(8, 257),
                            say.noop().withChecksum(false),
                            say.immediate(new byte[3]),
                            say.putRequest(8, 1),
                            say.putAck(1, 2, sink),
                            say.getRequest(1, sink),
                            say.completion(Frame.GET_DONE, 1, 8))
                    .forEach(frame -> seeds.add(frame.toArray()));
            seeds.add(say.rejection(Rejection.MSG_QUEUE_SIZE, 8, 257));
        }
        return seeds;
    }

    @Override
    protected boolean accepts(byte[] input) {
        MessageReader reader = new MessageReader(ByteBuffer.wrap(input));
        boolean isMessage = reader.open(0, input.length) == null;
        if (isMessage) {
            // Again without what follows the size that it gives itself.
            MessageReader exact = new MessageReader(ByteBuffer.wrap(Arrays.copyOf(input, reader.size())));
            assertThat(exact.open(0, reader.size())).isNull();
            readBody(exact);
        }
        Rejection rejection = Rejection.decode(ByteBuffer.wrap(input));
        if (rejection != null) {
            assertThat(Rejection.decode(ByteBuffer.wrap(rejection.encode()))).isEqualTo(rejection);
        }
        return isMessage || (rejection != null && rejection.why() <= Rejection.EARLY);
    }

    private static void readBody(MessageReader reader) {
        ConnectionEnds ends = reader.ends();
        switch (reader.type()) {
            case CONNREQ, CONNACK -> {
                MessageReader again = new MessageReader(ByteBuffer.wrap(MessageWriter.handshake(
                        reader.type(), new ConnectionEnds(Rig.NID, 1, Rig.PEER, 2), reader.params())));
                assertThat(again.open(0, reader.type().size)).isNull();
                assertThat(again.params()).isEqualTo(reader.params());
            }
            case IMMEDIATE -> reader.readHeader(new Header(), ends);
            case PUT_REQ -> reader.cookieToEcho();
            case PUT_ACK, GET_REQ -> {
                RemoteSink sink = new RemoteSink();
                reader.readDescriptor(sink);
                assertThat(sink.total()).isNotNegative();
            }
            case PUT_NAK, PUT_DONE, GET_DONE -> reader.status();
            case NOOP -> {}
        }
    }
}
