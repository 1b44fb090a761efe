package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;

/** Writes what a client sends for one call. On the loop. */
final class CallMessages {
    private final Client client;
    private final CallState call;
    private final OutgoingMessage outgoing;

    CallMessages(Client client, CallState call) {
        this.client = client;
        this.call = call;
        this.outgoing = new OutgoingMessage(client.node);
        outgoing.transfer.to(call.target.server()).portal(RpcHeader.REQUEST_PORTAL);
    }

    /** Returns a copy of the request, for the caller to start. The previous copy must have been released. */
    Transfer request(Binding binding, long incarnation, long id, long nanosLeft) {
        RpcHeader request = client.header.reset(RpcHeader.REQUEST, binding.client, incarnation, id);
        request.watermark = binding.watermark();
        request.microsLeft = nanosLeft / 1000;
        request.code = call.operation;
        request.revision = RpcHeader.REVISION;
        call.bulk.describe(request);
        if (incarnation != 0 && call.attempts.sender.revision() > 0) {
            request.metadata(call.allMetadata);
        }
        // A copy without an incarnation only asks for that, so it needs no body.
        return outgoing.fill(request, incarnation == 0 ? OutgoingMessage.NO_BODY : call.body.view())
                .matchBits(binding.serviceBits)
                .headerData(RpcHeader.returnAddress(client.replyBits, id, incarnation != 0));
    }

    void withdrawRequest() {
        outgoing.transfer.cancel();
    }

    void sendAccept(Binding binding, long incarnation, long id) {
        send(binding, client.header.reset(RpcHeader.ACCEPT, binding.client, incarnation, id));
    }

    void sendChecksum(Binding binding, long incarnation, long id, long offset, long length, int sum) {
        RpcHeader checksum = client.header.reset(RpcHeader.CHECKSUM, binding.client, incarnation, id);
        checksum.bulkKey = offset;
        checksum.bulkLength = length;
        checksum.code = sum;
        send(binding, checksum);
    }

    void sendReady(Binding binding, long incarnation, long id, long length) {
        RpcHeader ready = client.header.reset(RpcHeader.READY, binding.client, incarnation, id);
        ready.bulkLength = length;
        send(binding, ready);
    }

    private void send(Binding binding, RpcHeader message) {
        Nid server = binding.key.server();
        client.bestEffort.send(
                Nid.ANY,
                server,
                Node.PID,
                RpcHeader.REQUEST_PORTAL,
                binding.serviceBits,
                message,
                OutgoingMessage.NO_BODY);
    }
}
