package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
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
    record Message(RpcHeader frame, long headerData, String body) {}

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
                    RpcHeader frame = new RpcHeader();
                    assertThat(frame.decode(bytes, (int) event.offset(), (int) event.length()))
                            .isTrue();
                    ByteBuffer body =
                            bytes.slice((int) event.offset() + RpcHeader.SIZE, (int) event.length() - RpcHeader.SIZE);
                    inbox.add(new Message(
                            frame,
                            event.headerData(),
                            StandardCharsets.UTF_8.decode(body).toString()));
                });
    }

    static ByteBuffer encode(RpcHeader frame, String body) {
        ByteBuffer bytes = ByteBuffer.allocate(RpcHeader.SIZE + frame.fields.size() + body.length())
                .order(ByteOrder.LITTLE_ENDIAN);
        frame.encode(bytes);
        return bytes.put(RpcHeader.SIZE + frame.fields.size(), body.getBytes(StandardCharsets.US_ASCII));
    }

    void toServer(ByteBuffer bytes, long headerData) {
        put(Rig.SERVER, RpcHeader.REQUEST_PORTAL, RpcHeader.serviceBits(Rig.NAME), headerData, bytes);
    }

    void answer(Message request, ReplyStatus status, long incarnation) {
        toClient(request, encode(replyTo(request, status, incarnation), ""));
    }

    static RpcHeader replyTo(Message request, ReplyStatus status, long incarnation) {
        RpcHeader reply = status.isRefusal()
                ? new RpcHeader().reset(RpcHeader.REPLY, 0, incarnation, 0)
                : new RpcHeader().reset(RpcHeader.REPLY, request.frame.client, incarnation, request.frame.call);
        reply.status = status;
        reply.returnAddress(request.headerData);
        return reply;
    }

    void toClient(Message request, ByteBuffer bytes) {
        put(Rig.CLIENT, RpcHeader.REPLY_PORTAL, RpcHeader.replyBitsOf(request.headerData), 0, bytes);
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
