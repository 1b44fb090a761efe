package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.mail.Envelope;
import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;

/** Writes what a client sends for one call. On the loop. */
final class Messages {
    private final Client client;
    private final Invocation call;
    private final Envelope envelope;

    Messages(Client client, Invocation call) {
        this.client = client;
        this.call = call;
        this.envelope = new Envelope(client.node);
        envelope.transfer.to(call.target.server()).portal(Frame.REQUEST_PORTAL);
    }

    /** Returns a copy of the request, for the caller to start. The last must have been released. */
    Transfer request(Binding binding, long incarnation, long id, long nanosLeft) {
        Frame request = client.frame.reset(Frame.REQUEST, binding.client, incarnation, id);
        request.watermark = binding.watermark();
        request.microsLeft = nanosLeft / 1000;
        request.code = call.operation;
        call.bulk.describe(request);
        // A copy that names no incarnation only asks for it.
        return envelope.fill(request, incarnation == 0 ? Envelope.NO_BODY : call.body.view())
                .matchBits(binding.serviceBits)
                .headerData(Frame.returnAddress(client.replyBits, id, incarnation != 0));
    }

    void withdrawRequest() {
        envelope.transfer.cancel();
    }

    void sendCancel(Binding binding, long incarnation, long id) {
        send(binding, client.frame.reset(Frame.CANCEL, binding.client, incarnation, id));
    }

    void sendChecksum(Binding binding, long incarnation, long id, long offset, long length, int sum) {
        Frame checksum = client.frame.reset(Frame.CHECKSUM, binding.client, incarnation, id);
        checksum.bulkKey = offset;
        checksum.bulkLength = length;
        checksum.code = sum;
        send(binding, checksum);
    }

    private void send(Binding binding, Frame message) {
        Nid server = binding.key.server();
        client.courier.send(
                Nid.ANY, server, Node.PID, Frame.REQUEST_PORTAL, binding.serviceBits, message, Envelope.NO_BODY);
    }
}
