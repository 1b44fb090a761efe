package io.jlnet.o2ib.internal.connection;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.device.QueuePairResources;
import io.jlnet.o2ib.internal.wire.ConnectionEnds;
import io.jlnet.o2ib.internal.wire.IbType;
import io.jlnet.o2ib.internal.wire.MessageReader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Checks each message that a connection receives, acts on it, and gives its buffer back with the right credit. */
final class Inbox {
    private final EstablishedConnection connection;
    private final InboundSource inbounds;
    private final Credits credits;
    private final ConnectionEnds ends;
    private final ReceiveRing receives;
    private final Outbox outbox;
    private final MessageReader reader;
    /** By buffer: the message that waits there for a match entry. */
    private final @Nullable Inbound[] held;

    private final Inbound.Resumer resumer = this::resume;
    /** Twice the transfers, ours included, that can be live with a peer that respects its credits. */
    private final int maxTransfers;

    Inbox(EstablishedConnection connection, QueuePairResources qpResources) {
        this.connection = connection;
        this.inbounds = connection.resources.host.inboundsFrom(connection.ends.peer());
        this.credits = connection.credits;
        this.ends = connection.ends;
        this.receives = connection.receives;
        this.outbox = connection.outbox;
        this.reader = new MessageReader(qpResources.messages().bytes);
        this.held = new Inbound[qpResources.buffers()];
        this.maxTransfers = 2 * (2 * qpResources.buffers() + qpResources.sends());
    }

    /** Returns what the peer did wrong, or null. */
    @Nullable
    String onMessage(int buffer, int length) {
        String violation = reader.open(ReceiveRing.offsetOf(buffer), length);
        if (violation != null) {
            return violation;
        }
        if (!reader.belongsTo(ends)) {
            return "a message with another NID or incarnation than the connection's";
        }
        if (!credits.onReturned(reader.credits())) {
            return "more credits than it was given";
        }
        connection.receivedBytes += length;
        outbox.flushSoon();
        return switch (reader.type()) {
            case NOOP -> {
                receives.recycle(buffer);
                yield null;
            }
            case IMMEDIATE, PUT_REQ, GET_REQ -> onRequest(buffer);
            case PUT_ACK, PUT_NAK, PUT_DONE, GET_DONE -> onAnswer(buffer);
            case CONNREQ, CONNACK -> "a " + reader.type() + " on an established connection";
        };
    }

    private @Nullable String onRequest(int buffer) {
        IbType type = reader.type();
        if (connection.transfers.liveCount() > maxTransfers) {
            return "more RDMA requests than it has credits for";
        }
        Inbound message = inbounds.next();
        message.direct = type == IbType.GET_REQ;
        Verdict verdict = Verdict.FATAL;
        if (reader.readHeader(message.header, ends) && canCarry(type, message.header)) {
            if (type == IbType.IMMEDIATE && reader.size() - type.size < message.header.payloadLength) {
                // As in the kernel, this fails only the message, not the connection.
                message.finish(connection.resources.protocolError(message.sender, "the payload was cut short"));
                recycleWithCredit(buffer);
                return null;
            }
            verdict = message.submit(resumer);
            // Meanwhile the engine may have closed this connection, or resumed another of its messages.
            if (!connection.isOpen()) {
                message.finish(connection.closedBy());
                return null;
            }
            reader.returnTo(ReceiveRing.offsetOf(buffer));
        }
        switch (verdict) {
            case LATER -> held[buffer] = message;
            case ACCEPT, DROP -> serve(buffer, message, verdict == Verdict.ACCEPT);
            case FATAL -> {
                message.finish(new Fault(Reason.PROTOCOL_ERROR, "a bad LNet header"));
                return "a " + type + " with a bad LNet header";
            }
        }
        return null;
    }

    private boolean canCarry(IbType carrier, Header header) {
        MessageType type = header.type;
        return carrier == IbType.IMMEDIATE
                || (carrier == IbType.GET_REQ
                        ? type == MessageType.GET && header.destination.equals(ends.local())
                        : type == MessageType.PUT || type == MessageType.REPLY);
    }

    private void resume(Inbound message, Verdict verdict) {
        int buffer = Arrays.asList(held).indexOf(message);
        held[buffer] = null;
        reader.returnTo(ReceiveRing.offsetOf(buffer));
        serve(buffer, message, verdict == Verdict.ACCEPT);
        outbox.flushSoon();
    }

    private void serve(int buffer, Inbound message, boolean accepted) {
        if (reader.type() == IbType.IMMEDIATE) {
            Fault failure = accepted ? copyPayload(message) : null;
            recycleWithCredit(buffer);
            message.finish(failure);
        } else if (reader.type() == IbType.GET_REQ) {
            serveGet(message, accepted);
            recycleWithCredit(buffer);
        } else if (accepted && message.length > 0) {
            connection.sinks.expose(answer(IbType.PUT_ACK, message));
            // No credit yet: the peer's PUT_DONE will need this buffer.
            receives.recycle(buffer);
        } else {
            decline(IbType.PUT_NAK, 0, message);
            recycleWithCredit(buffer);
        }
    }

    private @Nullable Fault copyPayload(Inbound message) {
        try {
            reader.copyPayload(message.memory, message.offset, message.length);
            return null;
        } catch (RuntimeException e) {
            return Fault.ofMemory(e);
        }
    }

    private void serveGet(Inbound message, boolean accepted) {
        if (!accepted) {
            decline(IbType.GET_DONE, -Reason.NO_MATCH.errno(), message);
            return;
        }
        RdmaTransfer transfer = answer(IbType.GET_DONE, message);
        reader.readDescriptor(transfer.remote);
        if (transfer.remote.total() < transfer.length) {
            connection.sources.refuse(
                    transfer,
                    connection.resources.protocolError(
                            transfer.peer(), "the peer's sink is smaller than its GET says"));
        } else {
            connection.sources.start(transfer);
        }
    }

    private RdmaTransfer answer(IbType type, Inbound message) {
        RdmaTransfer transfer = connection.transfers.open(type);
        transfer.peerCookie = reader.cookieToEcho();
        transfer.inbound = message;
        transfer.carry(message.memory, message.offset, message.length);
        return transfer;
    }

    private void decline(IbType type, int status, Inbound message) {
        RdmaTransfer transfer = connection.transfers.open(type);
        transfer.peerCookie = reader.cookieToEcho();
        transfer.status = status;
        outbox.enqueue(transfer);
        message.finish(null);
    }

    private @Nullable String onAnswer(int buffer) {
        IbType type = reader.type();
        RdmaTransfer transfer =
                connection.transfers.claim(reader.answeredCookie(), type == IbType.PUT_NAK ? IbType.PUT_ACK : type);
        if (transfer == null) {
            return "a " + type + " that answers nothing";
        }
        if (type == IbType.GET_DONE && reader.status() > transfer.length) {
            return "a GET_DONE for more bytes than were asked";
        }
        receives.recycle(buffer);
        if (type == IbType.PUT_DONE) {
            credits.owed++;
        } else {
            credits.reserved++;
        }
        if (type == IbType.PUT_ACK) {
            onPutAck(transfer);
            return null;
        }
        transfer.failure = failureOf(type, reader.status());
        if (type == IbType.PUT_NAK) {
            connection.transfers.finish(transfer);
        } else {
            transfer.status = type == IbType.GET_DONE ? reader.status() : transfer.length;
            connection.sinks.revoke(transfer);
        }
        return null;
    }

    private void onPutAck(RdmaTransfer transfer) {
        transfer.next = IbType.PUT_DONE;
        transfer.peerCookie = reader.cookieToEcho();
        reader.readDescriptor(transfer.remote);
        if (transfer.remote.total() > transfer.length) {
            connection.sources.refuse(
                    transfer,
                    connection.resources.protocolError(
                            transfer.peer(), "the peer asked for more bytes than were offered"));
        } else {
            transfer.length = (int) transfer.remote.total();
            connection.sources.start(transfer);
        }
    }

    private static @Nullable Fault failureOf(IbType type, int status) {
        if (status >= 0) {
            return null;
        }
        return type == IbType.GET_DONE && status == -Reason.NO_MATCH.errno()
                ? new Fault(Reason.NO_MATCH, "the peer has no match entry for this GET")
                : new Fault(Reason.REMOTE_ERROR, "the peer's " + type + " reports errno " + -status);
    }

    private void recycleWithCredit(int buffer) {
        receives.recycle(buffer);
        credits.owed++;
    }

    void failHeld(Fault why) {
        for (int buffer = 0; buffer < held.length; buffer++) {
            Inbound message = held[buffer];
            held[buffer] = null;
            if (message != null) {
                message.finish(why);
            }
        }
    }
}
