package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The calls of one binding that the server has parked. One keepalive stands in for all their resends. If the server
 * refuses it or is gone, each call is resent, and so learns its own fate. On the loop.
 */
final class ParkedCalls implements TransferListener {
    /** Spreads the resends, so that thousands do not overrun the server's receive buffers. */
    private static final long SPACING = TimeUnit.MICROSECONDS.toNanos(50);

    private final Client client;
    private final Binding binding;
    private final LinkedQueue<Attempts> calls = new LinkedQueue<>();
    private final OutgoingMessage keepalive;
    private final Alarm alarm;
    private boolean ticking;
    private boolean inUse;
    private long incarnation;
    private int epoch;

    ParkedCalls(Client client, Binding binding) {
        this.client = client;
        this.binding = binding;
        this.keepalive = new OutgoingMessage(client.node);
        this.alarm = client.loop.newAlarm(this::sendKeepalive);
        keepalive
                .transfer
                .to(binding.key.server())
                .portal(RpcHeader.REQUEST_PORTAL)
                .matchBits(binding.serviceBits);
    }

    /** Takes a call out of the binding's open ones, so that the watermark passes it. */
    void add(Attempts call, RpcHeader notice) {
        LinkedQueue.unlink(call);
        if (notice.incarnation != incarnation || notice.code != epoch) {
            // The keepalive will no longer speak for the others.
            resendAll();
            incarnation = notice.incarnation;
            epoch = notice.code;
        }
        calls.add(call);
        if (!ticking) {
            ticking = true;
            alarm.set(ResendTimer.LONGEST_WAIT);
        }
    }

    boolean contains(Attempts call) {
        return calls.contains(call);
    }

    /** Returns a copy. */
    List<Attempts> calls() {
        return Stream.iterate(calls.peek(), Objects::nonNull, Attempts::next).toList();
    }

    private void sendKeepalive() {
        Attempts any = calls.peek();
        ticking = any != null;
        if (any == null) {
            return;
        }
        alarm.set(ResendTimer.LONGEST_WAIT);
        if (inUse) {
            return;
        }
        // It is a request, so that a server of any revision refuses a wrong incarnation.
        RpcHeader request = client.header.reset(RpcHeader.REQUEST, binding.client, incarnation, RpcHeader.KEEPALIVE);
        request.revision = RpcHeader.REVISION;
        request.watermark = binding.watermark();
        request.code = epoch;
        try {
            // A refusal comes back to one of the calls, and is not counted against its copies.
            inUse = keepalive
                    .fill(request, OutgoingMessage.NO_BODY)
                    .headerData(RpcHeader.returnAddress(client.replyBits, any.id, false))
                    .put(this);
        } catch (IllegalStateException e) {
            // The node is closing, and ends the calls.
        }
    }

    /** Takes a refusal that names no copy which could have run: a keepalive's, or a late one of a first copy. */
    void onRefusal(RpcHeader refusal) {
        switch (refusal.status) {
            case NO_SUCH_SERVICE, FORGOTTEN -> resendAll();
            case WRONG_INCARNATION -> {
                if (refusal.incarnation != incarnation) {
                    resendAll();
                }
            }
            default -> {}
        }
    }

    private void resendAll() {
        long delay = 0;
        for (Attempts call = calls.peek(); call != null; call = call.next()) {
            call.replies.resendIn(delay);
            delay += SPACING;
        }
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {}

    @Override
    public void onFailure(Transfer transfer, LnetException failure) {
        if (failure.reason() == Reason.NOT_LISTENING || failure.reason() == Reason.SHUT_DOWN) {
            resendAll();
        }
    }

    @Override
    public void onRelease(Transfer transfer) {
        inUse = false;
    }
}
