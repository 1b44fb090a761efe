package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.mail.Courier;
import io.jlnet.internal.rpc.mail.Envelope;
import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.internal.rpc.wire.Status;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Node;

/** Refuses copies of requests, by their return address alone. On the loop. */
public final class Refusals {
    private final Courier courier;
    private final Frame frame = new Frame();
    private final ReturnPath path = new ReturnPath();

    Refusals(Courier courier) {
        this.courier = courier;
    }

    /** Makes a node answer for the services and clients that it does not have, until it closes. From any thread. */
    public static void answerForAbsent(Node node) {
        Refusals refusals = new Refusals(new Courier(node));
        fallback(node, Frame.REQUEST_PORTAL).attach(event -> refusals.send(event, Status.NO_SUCH_SERVICE, 0, 0));
        // Its ACK spares a closing server the wait for a client that has closed before it.
        fallback(node, Frame.REPLY_PORTAL).attach(event -> {});
    }

    private static MatchEntry fallback(Node node, int portal) {
        return node.newMatchEntry()
                .portal(portal)
                .ignoreBits(-1)
                .options(MatchOption.PUT, MatchOption.TRUNCATE, MatchOption.FALLBACK);
    }

    void send(MatchEvent request, Status status, int code, long incarnation) {
        if (request.headerData() != 0) {
            frame.reset(Frame.REPLY, 0, incarnation, 0).status = status;
            frame.code = code;
            path.of(request).send(courier, frame, Envelope.NO_BODY);
        }
    }
}
