package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** All that a dialler sends, at a real link. It means the same however it is split, and disturbs no other peer. */
class AcceptorFuzzTest extends FuzzTest {
    private static final Nid US = LinkFixture.US;
    private static final Nid PEER = LinkFixture.PEER;
    private static final Nid BYSTANDER = Nid.parse("10.201.202.203@tcp");

    private record Seen(List<List<Object>> messages, boolean closed, int protocolErrors) {}

    AcceptorFuzzTest() {
        super(40);
    }

    @Override
    protected List<byte[]> seeds() {
        ByteOrder big = ByteOrder.BIG_ENDIAN;
        byte[] listing = Bytes.withWord(LinkFixture.greeting(PEER, 3, 7, LinkFixture.ANY), 16 + 52, 1);
        return List.of(
                Bytes.join(
                        LinkFixture.greeting(PEER, 3, 7, LinkFixture.CONTROL),
                        Bytes.put(PEER, US, 30, 2),
                        Bytes.noop(1),
                        Bytes.put(PEER, US, 0, 0)),
                Bytes.join(listing, new byte[] {3, 0, 0, 10}, Bytes.put(PEER, US, 1, 0)),
                Bytes.join(
                        Bytes.portRequest(US, true, 0, 0, 42),
                        Bytes.hello(Bytes.LITTLE, 3, PEER, US, 7, LinkFixture.CONTROL),
                        Bytes.put(PEER, US, 3, 0)),
                Bytes.join(
                        Bytes.portRequest(US, false, 9001, 988, 42),
                        Bytes.hello(Bytes.LITTLE, 4, PEER, US, 7, LinkFixture.CONTROL),
                        Bytes.largePut(PEER, US, 3)),
                Bytes.join(
                        Bytes.request(big, 1, US),
                        Bytes.hello(big, 2, PEER, US, 7, LinkFixture.ANY),
                        Bytes.checksummed(big, Bytes.message(big, 2, Bytes.putHeader(PEER, US, 9)))),
                Bytes.join(
                        Bytes.request(Bytes.LITTLE, 2, US),
                        Bytes.hello(Bytes.LITTLE, 4, PEER, US, 7, LinkFixture.BULK_OUT),
                        Bytes.largePut(PEER, US, 5)));
    }

    @Override
    protected boolean accepts(byte[] input) throws Exception {
        Random random = new Random(Arrays.hashCode(input));
        Seen whole = feed(input, () -> input.length);
        assertThat(feed(input, () -> 1 + random.nextInt(1 << random.nextInt(8))))
                .isEqualTo(whole);
        return !whole.closed && !whole.messages.isEmpty();
    }

    private static Seen feed(byte[] input, IntSupplier pieces) throws LnetException {
        LinkFixture link = new LinkFixture() {};
        link.start();
        link.us.sinks = size -> Memory.wrap(ByteBuffer.allocate(size));
        FakeStream bystander = link.call(BYSTANDER, 1023, LinkFixture.greeting(BYSTANDER, 3, 1, LinkFixture.CONTROL));
        FakeStream stream = link.call(PEER, 1023);
        for (int at = 0, end; at < input.length; at = end) {
            end = Math.min(input.length, at + pieces.getAsInt());
            stream.send(Arrays.copyOfRange(input, at, end));
            link.network.settle();
        }
        Seen seen = new Seen(
                link.us.received.stream().map(AcceptorFuzzTest::describe).toList(),
                stream.ended,
                link.us.protocolErrors);

        stream.close();
        link.network.settle();
        assertThat(stream.other.closed).isTrue();
        assertThat(link.us.received).allMatch(message -> message.finished);
        assertThat(link.us.received)
                .noneMatch(message -> message.failure != null && message.failure.reason() == Reason.SYSTEM_ERROR);
        // LNet has no authentication, so a peer can take the place of one whose NID it knows.
        assertThat(!bystander.ended || names(input, BYSTANDER))
                .as("the bystander is undisturbed")
                .isTrue();
        return seen;
    }

    private static boolean names(byte[] input, Nid nid) {
        int address = (int) nid.toLong();
        ByteBuffer bytes = ByteBuffer.wrap(input);
        return IntStream.rangeClosed(0, input.length - 4)
                .map(bytes::getInt)
                .anyMatch(word -> word == address || word == Integer.reverseBytes(address));
    }

    private static List<Object> describe(FakeEngine.Received message) {
        boolean whole = message.finished && message.failure == null;
        return List.of(
                message.header.source,
                message.header.matchBits,
                whole ? ByteBuffer.wrap(message.payload()) : "incomplete");
    }
}
