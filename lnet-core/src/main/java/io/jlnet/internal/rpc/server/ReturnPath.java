package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.transport.BestEffortSender;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Transfer;
import java.nio.ByteBuffer;

/** Where the reply to a request goes, and the local NID that the caller expects it from. Reusable. */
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

    /** Takes the NIDs of a later request of the same session. */
    void follow(ReturnPath later) {
        local = later.local;
        peer = later.peer;
        pid = later.pid;
    }

    Transfer address(Transfer transfer) {
        return transfer.preferFrom(local).to(peer, pid);
    }

    void send(BestEffortSender bestEffort, RpcHeader reply, ByteBuffer body) {
        reply.returnAddress(address);
        reply.revision = RpcHeader.REVISION;
        bestEffort.send(local, peer, pid, RpcHeader.REPLY_PORTAL, RpcHeader.replyBitsOf(address), reply, body);
    }
}
