package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.mail.Courier;
import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Transfer;
import java.nio.ByteBuffer;

/** Where the answer to a request goes, and the NID of ours that the caller expects it from. Reusable. */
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

    void copyFrom(ReturnPath other) {
        local = other.local;
        peer = other.peer;
        pid = other.pid;
        address = other.address;
    }

    Transfer address(Transfer transfer) {
        return transfer.preferFrom(local).to(peer, pid);
    }

    void send(Courier courier, Frame reply, ByteBuffer body) {
        reply.returnAddress(address);
        courier.send(local, peer, pid, Frame.REPLY_PORTAL, Frame.replyBitsOf(address), reply, body);
    }
}
