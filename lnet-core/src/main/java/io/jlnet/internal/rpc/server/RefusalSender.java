package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.metrics.CallMeters;
import io.jlnet.internal.rpc.metrics.CountedCall;
import io.jlnet.internal.rpc.transport.BestEffortSender;
import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Node;

/** Refuses copies of requests, by their return address alone. On the loop. */
public final class RefusalSender {
    private final BestEffortSender bestEffort;
    private final RpcHeader header = new RpcHeader();
    private final ReturnPath path = new ReturnPath();

    RefusalSender(BestEffortSender bestEffort) {
        this.bestEffort = bestEffort;
    }

    /** Makes a node answer for the services and clients that it does not have, until it closes. Thread-safe. */
    public static void answerForAbsent(Node node) {
        RefusalSender refusals = new RefusalSender(new BestEffortSender(node));
        CallMeters.Side meters = CallMeters.of(node).server;
        CountedCall counted = new CountedCall();
        fallback(node, RpcHeader.REQUEST_PORTAL).attach(event -> {
            refusals.send(event, ReplyStatus.NO_SUCH_SERVICE, 0, 0);
            // Only a request has a return address.
            if (event.headerData() != 0) {
                counted.begin(meters.ofUnknownService(), 0);
                counted.endAtServer(ReplyStatus.NO_SUCH_SERVICE, 0);
            }
        });
        // This ACKs a GOAWAY for a client that has already closed, so that the closing server need not wait.
        fallback(node, RpcHeader.REPLY_PORTAL).attach(event -> {});
    }

    private static MatchEntry fallback(Node node, int portal) {
        return node.newMatchEntry()
                .portal(portal)
                .ignoreBits(-1)
                .options(MatchOption.PUT, MatchOption.TRUNCATE, MatchOption.FALLBACK);
    }

    void send(MatchEvent request, ReplyStatus status, int code, long incarnation) {
        if (request.headerData() != 0) {
            header.reset(RpcHeader.REPLY, 0, incarnation, 0).status = status;
            header.code = code;
            path.of(request).send(bestEffort, header, OutgoingMessage.NO_BODY);
        }
    }
}
