package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.internal.rpc.wire.Status;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Speaks the wire format by hand, so that a test decides which copies arrive, and in what order. */
final class ScriptedPeer {
    record Message(Frame frame, long headerData, String body) {}

    final List<Message> inbox = new ArrayList<>();
    private final Node node;

    ScriptedPeer(Node node, int portal) {
        this(node, portal, 16 << 20);
    }

    ScriptedPeer(Node node, int portal, int room) {
        this.node = node;
        ByteBuffer bytes = ByteBuffer.allocate(room).order(ByteOrder.LITTLE_ENDIAN);
        node.newMatchEntry()
                .portal(portal)
                .ignoreBits(-1)
                .options(MatchOption.PUT)
                .buffer(node.buffers().wrap(bytes))
                .attach(event -> {
                    Frame frame = new Frame();
                    assertThat(frame.decode(bytes, (int) event.offset(), (int) event.length()))
                            .isTrue();
                    ByteBuffer body = bytes.slice((int) event.offset() + Frame.SIZE, (int) event.length() - Frame.SIZE);
                    inbox.add(new Message(
                            frame,
                            event.headerData(),
                            StandardCharsets.UTF_8.decode(body).toString()));
                });
    }

    static ByteBuffer encode(Frame frame, String body) {
        ByteBuffer bytes = ByteBuffer.allocate(Frame.SIZE + body.length()).order(ByteOrder.LITTLE_ENDIAN);
        frame.encode(bytes);
        return bytes.put(Frame.SIZE, body.getBytes(StandardCharsets.US_ASCII));
    }

    void toServer(ByteBuffer bytes, long headerData) {
        put(Rig.SERVER, Frame.REQUEST_PORTAL, Frame.serviceBits(Rig.NAME), headerData, bytes);
    }

    void answer(Message request, Status status, long incarnation) {
        toClient(request, encode(replyTo(request, status, incarnation), ""));
    }

    static Frame replyTo(Message request, Status status, long incarnation) {
        Frame reply = status.isRefusal()
                ? new Frame().reset(Frame.REPLY, 0, incarnation, 0)
                : new Frame().reset(Frame.REPLY, request.frame.client, incarnation, request.frame.call);
        reply.status = status;
        reply.returnAddress(request.headerData);
        return reply;
    }

    void toClient(Message request, ByteBuffer bytes) {
        put(Rig.CLIENT, Frame.REPLY_PORTAL, Frame.replyBitsOf(request.headerData), 0, bytes);
    }

    private void put(Nid to, int portal, long matchBits, long headerData, ByteBuffer bytes) {
        var unused = node.newTransfer()
                .to(to)
                .portal(portal)
                .matchBits(matchBits)
                .headerData(headerData)
                .acknowledged(false)
                .buffer(node.buffers().wrap(bytes))
                .put();
    }
}
