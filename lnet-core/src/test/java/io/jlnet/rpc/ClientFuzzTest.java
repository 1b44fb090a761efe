package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import java.nio.ByteBuffer;
import java.util.List;

/** A server's frames, at a real client. Its call ends once, and succeeds only by a reply that says so. */
class ClientFuzzTest extends FuzzTest {
    private static final int AT_CLIENT = 8;
    private static final int AT_CALL = 24;
    private static final int AT_RETURN_ADDRESS = 48;

    ClientFuzzTest() {
        super(8);
    }

    @Override
    protected List<byte[]> seeds() {
        RpcHeader offer = new RpcHeader().reset(RpcHeader.OFFER, 0, 9, 0);
        // Too short to count, until a mutation lengthens it.
        offer.bulkLength = RpcHeader.MAX_BODY;
        return List.of(
                Inputs.join(
                        reply(ReplyStatus.WRONG_INCARNATION),
                        Inputs.part(0, ScriptedPeer.encode(offer, "")),
                        reply(ReplyStatus.OK)),
                reply(ReplyStatus.OK),
                Inputs.join(
                        reply(ReplyStatus.WRONG_INCARNATION),
                        Inputs.part(0, ScriptedPeer.encode(new RpcHeader().reset(RpcHeader.PARKED, 0, 9, 0), "")),
                        reply(ReplyStatus.OK)),
                Inputs.join(reply(ReplyStatus.WRONG_INCARNATION), reply(ReplyStatus.TRY_AGAIN), reply(ReplyStatus.OK)));
    }

    /** The fields that name the call are random, so an input has their differences from the true ones. */
    private static byte[] reply(ReplyStatus status) {
        RpcHeader frame = new RpcHeader().reset(RpcHeader.REPLY, 0, 9, 0);
        frame.status = status;
        return Inputs.part(0, ScriptedPeer.encode(frame, "body"));
    }

    @Override
    protected boolean accepts(byte[] input) throws Exception {
        Rig rig = new Rig() {};
        rig.startNodes();
        ScriptedPeer peer = new ScriptedPeer(rig.serverNode, RpcHeader.REQUEST_PORTAL, 64 << 10);
        rig.settle();
        Outcome outcome = rig.send(rig.call(Rig.ECHO).sink(Rig.wrap(rig.clientNode, new byte[64])));
        rig.until(() -> !peer.inbox.isEmpty());
        boolean toldOk = false;
        for (Inputs.Part part : Inputs.parts(input)) {
            ScriptedPeer.Message request = peer.inbox.get(peer.inbox.size() - 1);
            ByteBuffer bytes = part.buffer();
            if (bytes.limit() >= RpcHeader.SIZE) {
                bytes.putLong(AT_CLIENT, bytes.getLong(AT_CLIENT) ^ request.frame().client)
                        .putLong(AT_CALL, bytes.getLong(AT_CALL) ^ request.frame().call)
                        .putLong(AT_RETURN_ADDRESS, bytes.getLong(AT_RETURN_ADDRESS) ^ request.headerData());
            }
            RpcHeader frame = new RpcHeader();
            toldOk |= frame.decode(bytes, 0, bytes.limit())
                    && frame.kind == RpcHeader.REPLY
                    && frame.status == ReplyStatus.OK
                    && frame.client == request.frame().client
                    && frame.call == request.frame().call;
            peer.toClient(request, bytes);
            rig.settle();
        }
        rig.everySendEndedOnce();
        assertThat(toldOk || outcome.failure != null)
                .as("told of success, or failed")
                .isTrue();
        return outcome.failure == null;
    }
}
