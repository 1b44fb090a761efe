package io.jlnet.test.guest.inside;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.internal.jnr.NativeVerbs;
import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.Frames;
import io.jlnet.o2ib.script.LivePeer;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.VerbsPeer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** A node, and a scripted peer on the real verbs that reaches for memory which it was not given. */
final class InvalidRemoteAccess implements AutoCloseable {
    private static final int SIZE = 10_000;
    /** On both sides of the sink. Not a whole number of pages, so that protection by the page would show. */
    private static final int MARGIN = 101;

    private final Node node;
    private final LivePeer peer;
    private final Semaphore events = new Semaphore(0);

    InvalidRemoteAccess(Nid nid, Nid peersNid, SinkProtection protection) throws LnetException, VerbsException {
        node = new NodeBuilder()
                .net(NetConfig.of(nid).withSinkProtection(protection))
                .start();
        peer = new LivePeer(NativeVerbs.open(), peersNid, nid);
    }

    /** Tries each kind of forbidden write, and returns the names of those that changed memory. */
    List<String> write() throws LnetException, VerbsException {
        List<String> landed = new ArrayList<>();
        try (Buffer all = node.buffers().allocate(MARGIN + SIZE + MARGIN)) {
            MatchEntry entry = offer(all.slice(MARGIN, SIZE));
            for (String kind : List.of("before", "after", "across", "finished", "stranger")) {
                all.bytes().put(new byte[(int) all.length()]);
                boolean refused = isRefused(kind);
                boolean intact = all.bytes().equals(ByteBuffer.allocate((int) all.length()));
                assertThat(refused)
                        .as("whether the device refused the write '%s'", kind)
                        .isEqualTo(intact);
                if (!intact) {
                    landed.add(kind);
                }
            }
            entry.unlink();
        }
        return landed;
    }

    private boolean isRefused(String kind) throws VerbsException {
        PeerConnection connection = peer.connect();
        Frame ack = askToPut(connection);
        if (kind.equals("finished")) {
            finish(connection, ack, new byte[SIZE]);
        }
        PeerConnection writer = kind.equals("stranger") ? peer.connect() : connection;
        int offset = Map.of("before", -2, "after", SIZE, "across", SIZE - 1).getOrDefault(kind, 0);
        Frame.Descriptor sink = ack.descriptor();
        writer.write(sink.key(), sink.fragments().get(0).address() + offset, filled(2, 0x77));
        peer.until("the outcome of the write", writer::isIdle);
        int status = writer.sendFailure;
        writer.disconnect();
        connection.disconnect();
        if (!kind.equals("finished")) {
            awaitEvent();
        }
        assertThat(status).isIn(Completions.SUCCESS, Completions.REMOTE_ACCESS_ERROR, Completions.FLUSHED);
        return status != Completions.SUCCESS;
    }

    /** Leaves secrets in the pool and in the slots for copying, and then asks for more than there is. */
    void read() throws LnetException, VerbsException {
        PeerConnection connection = peer.connect();
        try (Buffer secret = node.buffers().allocate(SIZE)) {
            secret.bytes().put(filled(SIZE, 0x5e));
        }
        try (Buffer fresh = node.buffers().allocate(SIZE)) {
            assertThat(get(connection, fresh)).containsOnly(0);
        }
        assertThat(get(connection, wrap(filled(SIZE, 0x5e)))).containsOnly(0x5e);
        assertThat(get(connection, wrap(filled(100, 1)))).isEqualTo(Arrays.copyOf(filled(100, 1), SIZE));

        byte[] store = new byte[SIZE];
        offer(wrap(store));
        finish(connection, askToPut(connection), filled(SIZE, 0x5e));
        assertThat(store).containsOnly(0x5e);
        Nid another = Nid.parse("10.77.0.99@o2ib");
        PeerConnection liar =
                peer.dial(new Frames(peer.order, another, 1, node.nids().get(0), 0).request(8, 257));
        finish(liar, askToPut(liar), new byte[0]);
        assertThat(store).as("what a peer that wrote nothing has put").containsOnly(0);
    }

    private byte[] get(PeerConnection connection, Buffer source) throws VerbsException {
        MatchEntry entry = offer(source);
        VerbsPeer.Sink sink = peer.sink(SIZE);
        connection.send(connection.frames.getRequest(1, sink.describe(SIZE)));
        assertThat(connection.expect(Frame.GET_DONE).status()).isEqualTo(source.length());
        awaitEvent();
        entry.unlink();
        return sink.contents(SIZE);
    }

    private MatchEntry offer(Buffer buffer) {
        MatchEntry entry = node.newMatchEntry()
                .portal(Frames.PORTAL)
                .buffer(buffer)
                .options(
                        MatchOption.PUT,
                        MatchOption.GET,
                        MatchOption.REMOTE_OFFSET,
                        MatchOption.TRUNCATE,
                        MatchOption.FIRST);
        entry.attach(event -> events.release());
        return entry;
    }

    private static Frame askToPut(PeerConnection connection) throws VerbsException {
        connection.send(connection.frames.putRequest(SIZE, 1));
        return connection.expect(Frame.PUT_ACK);
    }

    private void finish(PeerConnection connection, Frame ack, byte[] data) throws VerbsException {
        connection.write(ack.descriptor(), data);
        connection.send(connection.frames.completion(Frame.PUT_DONE, ack.sinkCookie(), SIZE));
        awaitEvent();
    }

    private void awaitEvent() {
        peer.until("the node's event", events::tryAcquire);
    }

    private Buffer wrap(byte[] bytes) {
        return node.buffers().wrap(ByteBuffer.wrap(bytes));
    }

    private static byte[] filled(int length, int value) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }

    @Override
    public void close() {
        node.close();
        peer.close();
    }
}
