package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.util.List;

/** A listener's answers to a real link's dials, one in each part. The message that caused them ends once. */
class DialFuzzTest extends FuzzTest {
    private static final Nid US = LinkFixture.US;
    private static final Nid PEER = LinkFixture.PEER;

    DialFuzzTest() {
        super(40);
    }

    @Override
    protected List<byte[]> seeds() {
        return List.of(
                Bytes.join(
                        hello(3, LinkFixture.CONTROL, Bytes.put(PEER, US, 4, 2)),
                        hello(3, LinkFixture.BULK_OUT, Bytes.noop(1))),
                Bytes.join(hello(2, LinkFixture.REFUSAL, new byte[0]), hello(2, LinkFixture.CONTROL, Bytes.noop(0))));
    }

    private static byte[] hello(int version, int type, byte[] frames) {
        return Inputs.part(255, Bytes.join(Bytes.hello(Bytes.LITTLE, version, PEER, US, 7, type), frames));
    }

    /** A part's kind is the most that one read takes of it. */
    @Override
    protected boolean accepts(byte[] input) throws Exception {
        LinkFixture link = new LinkFixture() {};
        link.start();
        link.us.sinks = size -> Memory.wrap(ByteBuffer.allocate(size));
        FakeListeningSocket listener = link.listenAs(PEER);
        FakeEngine.Sent message = link.us.put(PEER, Memory.EMPTY, 0);
        for (Inputs.Part part : Inputs.parts(input)) {
            link.network.advanceMillis(100);
            FakeStream stream = listener.waiting.poll();
            if (stream != null) {
                stream.other.mostPerCall = () -> 1 + part.kind();
                stream.send(part.bytes());
            }
        }
        link.network.advanceMillis(120_000);

        assertThat(message.ended).isTrue();
        assertThat(message.succeeded() || message.failure.reason() != Reason.SYSTEM_ERROR)
                .as("%s", message.failure)
                .isTrue();
        assertThat(link.us.received).allMatch(each -> each.finished && each.sender.equals(PEER));
        return message.succeeded();
    }
}
