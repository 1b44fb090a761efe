package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.LongMap;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.util.concurrent.TimeUnit;

/** Tells servers of calls that have ended here, and repeats a cancel until the call's outcome comes. On the loop. */
final class Cancels {
    private static final long FIRST_WAIT = TimeUnit.MILLISECONDS.toNanos(100);
    /** With doubling waits they outlast the silence after which a server ends the call by itself. */
    private static final int REPEATS = 7;

    private static final int MAX_REPEATING = 1 << 14;

    private final Client client;
    private final LongMap<Repeater> byCall = new LongMap<>();

    Cancels(Client client) {
        this.client = client;
    }

    void sendOnce(Binding binding, long incarnation, long id) {
        client.bestEffort.send(
                Nid.ANY,
                binding.key.server(),
                Node.PID,
                RpcHeader.REQUEST_PORTAL,
                binding.serviceBits,
                client.header.reset(RpcHeader.CANCEL, binding.client, incarnation, id),
                OutgoingMessage.NO_BODY);
    }

    void repeat(Binding binding, long incarnation, long id) {
        if (!client.stopped && byCall.size() < MAX_REPEATING) {
            byCall.put(id, new Repeater(binding, incarnation, id));
        }
    }

    void onReply(RpcHeader reply) {
        Repeater repeater = byCall.size() == 0 ? null : byCall.get(reply.call);
        if (repeater != null && repeater.binding.client == reply.client) {
            repeater.stop();
        }
    }

    void close() {
        byCall.values().forEach(Repeater::stop);
    }

    private final class Repeater {
        final Binding binding;
        private final long incarnation;
        private final long id;
        private final Alarm alarm = client.loop.newAlarm(this::send);
        private int repeats;

        Repeater(Binding binding, long incarnation, long id) {
            this.binding = binding;
            this.incarnation = incarnation;
            this.id = id;
            alarm.set(FIRST_WAIT);
        }

        private void send() {
            sendOnce(binding, incarnation, id);
            if (++repeats < REPEATS) {
                alarm.set(FIRST_WAIT << repeats);
            } else {
                stop();
            }
        }

        void stop() {
            alarm.cancel();
            byCall.remove(id);
        }
    }
}
