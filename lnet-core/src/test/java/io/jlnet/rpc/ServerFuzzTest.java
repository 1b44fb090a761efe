package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A client's frames, at a real server. It runs only a well-formed request, and none twice. */
class ServerFuzzTest extends FuzzTest {
    private static final int MOVE = 2;
    private static final int MIRROR = 9;
    private static final int LARGE = RpcHeader.MAX_BODY + 1;
    private static final int PARK = 16;
    private static final int AT_INCARNATION = 16;

    /** Stands for the incarnation that the server has last named, which is random. */
    private static final long AS_TOLD = 1;

    ServerFuzzTest() {
        super(10);
    }

    @Override
    protected List<byte[]> seeds() {
        byte[] hello = frame(RpcHeader.REQUEST, 1, Rig.ECHO, 0);
        RpcHeader large = new RpcHeader().reset(RpcHeader.REQUEST, 5, AS_TOLD, 2);
        large.revision = RpcHeader.REVISION;
        large.code = MIRROR;
        large.microsLeft = 20_000_000;
        large.flags = RpcHeader.HAS_SOURCE | RpcHeader.HAS_SINK;
        large.fields.putLong(RpcHeader.SINK_LENGTH, 64);
        large.fields.putLong(RpcHeader.BODY_LENGTH, LARGE);
        return List.of(
                Inputs.join(
                        hello, hello, Inputs.part(1, ScriptedPeer.encode(large, "")), frame(RpcHeader.ACCEPT, 2, 0, 0)),
                Inputs.join(
                        hello,
                        hello,
                        frame(RpcHeader.REQUEST, 2, PARK, 0),
                        frame(RpcHeader.REQUEST, RpcHeader.KEEPALIVE, 0, 0),
                        frame(RpcHeader.CANCEL, 2, 0, 0),
                        frame(RpcHeader.CANCEL, 2, 0, 0),
                        frame(RpcHeader.REQUEST, 2, PARK, 0)),
                Inputs.join(
                        hello,
                        hello,
                        hello,
                        frame(RpcHeader.REQUEST, 2, Rig.HOLD, 0),
                        frame(RpcHeader.CANCEL, 2, 0, 0)),
                Inputs.join(
                        hello,
                        frame(RpcHeader.REQUEST, 2, MOVE, RpcHeader.HAS_SOURCE | RpcHeader.CHECKSUMS),
                        frame(RpcHeader.READY, 2, 0, 0),
                        frame(RpcHeader.CHECKSUM, 2, 0, 0),
                        frame(RpcHeader.REQUEST, 3, MOVE, RpcHeader.HAS_SINK)));
    }

    private static byte[] frame(int kind, long call, int operation, int flags) {
        RpcHeader frame = new RpcHeader().reset(kind, 5, AS_TOLD, call);
        frame.code = operation;
        frame.revision = RpcHeader.REVISION;
        frame.flags = flags;
        frame.microsLeft = 20_000_000;
        frame.bulkLength = flags != 0 || kind == RpcHeader.CHECKSUM || kind == RpcHeader.READY ? 64 : 0;
        if (frame.has(RpcHeader.HAS_SOURCE)) {
            frame.fields.putLong(RpcHeader.READY_FIELD, 32);
        }
        return Inputs.part(1, ScriptedPeer.encode(frame, "body"));
    }

    @Override
    protected boolean accepts(byte[] input) throws Exception {
        Rig rig = new Rig() {};
        rig.serverNode = rig.node(Rig.SERVER);
        ScriptedPeer peer = startPeer(rig);
        rig.serve(rig.holding()
                .with(MOVE, request -> move(rig, request))
                .with(MIRROR, request -> {
                    rig.held.add(request);
                    request.reply(request.body());
                })
                .with(PARK, request -> {
                    rig.held.add(request);
                    request.park();
                }));
        Set<List<Long>> executed = new HashSet<>();
        long incarnation = 0;
        for (Inputs.Part part : Inputs.parts(input)) {
            ByteBuffer bytes = part.buffer();
            if (bytes.limit() >= RpcHeader.SIZE && bytes.getLong(AT_INCARNATION) == AS_TOLD) {
                bytes.putLong(AT_INCARNATION, incarnation);
            }
            peer.toServer(bytes, RpcHeader.returnAddress(part.kind(), 0, false));
            rig.settle();
            if (rig.echoes.get() + rig.held.size() > executed.size()) {
                RpcHeader frame = new RpcHeader();
                assertThat(frame.decode(bytes, 0, bytes.limit()) && frame.kind == RpcHeader.REQUEST)
                        .isTrue();
                assertThat(executed.add(List.of(frame.client, frame.incarnation, frame.call)))
                        .as("the first execution")
                        .isTrue();
            }
            for (ScriptedPeer.Message reply : peer.inbox) {
                incarnation =
                        reply.frame().status == ReplyStatus.WRONG_INCARNATION ? reply.frame().incarnation : incarnation;
            }
        }
        rig.everySendEndedOnce();
        return executed.size() == 2;
    }

    private static ScriptedPeer startPeer(Rig rig) throws LnetException {
        Node node = rig.node(Rig.CLIENT);
        node.newMatchEntry()
                .portal(RpcHeader.BULK_PORTAL)
                .ignoreBits(-1)
                .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                .buffer(Rig.wrap(node, new byte[LARGE]))
                .attach(event -> {});
        return new ScriptedPeer(node, RpcHeader.REPLY_PORTAL, 256 << 10);
    }

    /** Moves the end of the bulk, wherever the caller says that is. */
    private static void move(Rig rig, Request request) {
        rig.held.add(request);
        Buffer buffer = Rig.wrap(rig.serverNode, new byte[64]);
        long offset = request.bulkLength() - buffer.length();
        CompletableFuture<Void> pull = Inputs.parsed(() -> request.pull(offset, buffer));
        CompletableFuture<Void> move = pull != null ? pull : Inputs.parsed(() -> request.push(offset, buffer));
        if (move != null) {
            var unused = move.thenRun(request::reply);
        }
    }
}
