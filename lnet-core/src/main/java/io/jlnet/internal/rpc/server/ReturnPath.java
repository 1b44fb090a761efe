package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.mail.Courier;
import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;

/** Where the answer to a request goes, and the NID of ours that it must come from. Reusable. */
final class ReturnPath {
    Nid local = Nid.ANY;
    Nid peer = Nid.ANY;
    int pid;
    long address;

    ReturnPath of(MatchEvent request) {
        local = request.target();
        peer = request.source();
        pid = request.sourcePid();
        address = request.headerData();
        return this;
    }

    void send(Courier courier, Frame reply, ByteBuffer body) {
        reply.returnAddress(address);
        courier.send(local, peer, pid, Frame.REPLY_PORTAL, Frame.replyBitsOf(address), reply, body);
    }
}
