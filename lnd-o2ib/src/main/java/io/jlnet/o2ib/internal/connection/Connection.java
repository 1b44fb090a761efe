package io.jlnet.o2ib.internal.connection;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.control.CmId;
import io.jlnet.o2ib.internal.device.QueuePairResources;
import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.internal.wire.ConnectionEnds;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One queue pair, from the creation of its CM id to its destruction. An {@link Owner} runs the handshake, and an {@link
 * EstablishedConnection} then carries the data.
 */
public final class Connection {
    /** Flushes may never come, as after a device's removal. Destroying the queue pair is safe without them. */
    private static final long DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final long READY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Receives the connection's events until it begins to close. */
    public interface Owner {
        /** An event before it is established. */
        void onHandshakeEvent(CmEvent event);

        void onClosing(Connection connection, Fault why);
    }

    /** A connection-manager call. */
    @FunctionalInterface
    public interface Call {
        void run(Verbs verbs, CmId id) throws VerbsException, LnetException;
    }

    private record EarlyMessage(int buffer, int length) {}

    final long tag;
    private final LinkResources resources;
    private final CmId id;
    private final QueuePairResources qpResources;
    private final Owner owner;
    private final List<EarlyMessage> early = new ArrayList<>();

    private final Timer readyToUseTimeout = new Timer(() -> confirm(this::awaitConfirmation));
    private final Timer confirmationTimeout = new Timer(this::disconnect);
    private final Timer drainTimeout = new Timer(this::destroy);

    final long createdAt;
    private @Nullable ReceiveRing receives;
    private @Nullable EstablishedConnection established;
    private @Nullable Runnable onDestroyed;

    /** We have called rdma_accept, and the connection manager has not reported the result. */
    private boolean unconfirmed;

    private long acceptedAt;

    @Nullable
    Fault closedBy;

    public Connection(LinkResources resources, CmId id, Owner owner) {
        this.resources = resources;
        this.id = id;
        this.owner = owner;
        this.qpResources = new QueuePairResources(resources.domain, resources.queues, id);
        this.createdAt = resources.scheduler.now();
        this.tag = resources.connections.add(this);
        id.onEvent((subject, event) -> onEvent(event));
    }

    public boolean isOpen() {
        return closedBy == null;
    }

    /**
     * Runs a call on the control thread and then {@code then} on the loop, unless the call fails or this has closed.
     */
    public void call(Call call, Runnable then) {
        call(call, then, this::close);
    }

    /** As {@link #call}, for the call that accepts a request. */
    public void accept(Call call, Runnable then) {
        unconfirmed = true;
        acceptedAt = resources.scheduler.now();
        call(call, then, why -> {
            unconfirmed = false;
            close(why);
        });
    }

    private void call(Call call, Runnable then, Consumer<Fault> otherwise) {
        resources.control.submit(
                () -> {
                    call.run(resources.control.verbs, id);
                    return true;
                },
                done -> {
                    if (isOpen()) {
                        then.run();
                    }
                },
                why -> {
                    if (isOpen()) {
                        otherwise.accept(why);
                    }
                });
    }

    /** Creates the queue pair, posts its receives, and passes on the depth obtained. May be retried after a failure. */
    public void build(int depth, IntConsumer then, Consumer<Fault> otherwise) {
        call((verbs, unused) -> qpResources.build(depth), () -> onBuilt(then), otherwise);
    }

    private void onBuilt(IntConsumer then) {
        resources.reportShortfall(qpResources.shortfall());
        receives = new ReceiveRing(resources, qpResources, tag);
        if (receives.post()) {
            then.accept(qpResources.depth());
        } else {
            onPostFailed();
        }
    }

    /** Starts the data path. The caller then calls {@link #takeEarlyMessages}. */
    public void establish(ConnectionEnds ends, int depth) {
        established = new EstablishedConnection(this, resources, qpResources, requireNonNull(receives), ends, depth);
        established.watchdog.start();
    }

    /** Handles what arrived before the connection manager reported the connection. */
    public void takeEarlyMessages() {
        early.forEach(message -> onMessage(message.buffer, message.length));
        early.clear();
    }

    EstablishedConnection established() {
        return requireNonNull(established);
    }

    public void send(Outbound message) {
        established().outbox.send(message);
    }

    private void onEvent(CmEvent event) {
        unconfirmed &= event.kind() == CmEvent.Kind.ADDRESS_CHANGE;
        if (!unconfirmed && (readyToUseTimeout.isSet() || confirmationTimeout.isSet())) {
            disconnect();
        }
        if (!isOpen()) {
            return;
        }
        switch (event.kind()) {
            case DISCONNECTED -> {
                resources.drainCompletions();
                close(new Fault(Reason.CONNECTION_LOST, "the peer disconnected"));
            }
            case DEVICE_REMOVAL ->
                close(new Fault(Reason.DEVICE_ERROR, resources.domain.device.name() + " was removed"));
            case ADDRESS_CHANGE -> close(new Fault(Reason.CONNECTION_LOST, "the address moved to another device"));
            case REJECTED, CONNECT_ERROR, UNREACHABLE -> {
                if (established == null) {
                    owner.onHandshakeEvent(event);
                } else {
                    close(new Fault(Reason.CONNECTION_LOST, "the peer aborted the connection"));
                }
            }
            default -> {
                if (established == null) {
                    owner.onHandshakeEvent(event);
                }
            }
        }
    }

    void onQueuePairEvent(DeviceEvent event) {
        if (!isOpen() || receives == null || qpResources.queuePair().number() != event.subject()) {
            return;
        }
        if (event.kind() == DeviceEvent.Kind.QUEUE_PAIR_ERROR) {
            close(new Fault(Reason.CONNECTION_LOST, "the device shut the queue pair down after an error"));
        } else if (unconfirmed) {
            confirm(() -> {});
        }
    }

    /** Calls rdma_notify in place of the peer's RTU. The connection manager would ask for a lost RTU only after 4 s. */
    private void confirm(Runnable then) {
        resources.control.release(() -> resources.control.verbs.notifyEstablished(id.handle()), then);
    }

    void onCompletion(long workId, int status, int length) {
        int index = (int) workId & ConnectionTable.INDEX_MASK;
        boolean succeeded = status == Completions.SUCCESS;
        if (established != null) {
            established.watchdog.onCompletion();
        }
        if ((workId & ConnectionTable.RECEIVE) != 0) {
            requireNonNull(receives).onCompletion();
            if (succeeded) {
                onMessage(index, length);
            }
        } else if (succeeded) {
            requireNonNull(established).outbox.onCompleted(index);
        } else {
            requireNonNull(established).sends.onFailed(index);
        }
        // During the handshake, a flush comes with a connection-manager event, which gives the cause.
        if (!succeeded && (established != null || status != Completions.FLUSHED)) {
            onFailure(status);
        }
        destroyIfDrained();
    }

    private void onFailure(int status) {
        String what = Completions.describe(status);
        if (isOpen() && established != null && Completions.isPeersFault(status)) {
            resources.protocolError(established.ends.peer(), what);
        }
        close(new Fault(Reason.CONNECTION_LOST, what));
    }

    private void onMessage(int buffer, int length) {
        if (!isOpen()) {
            return;
        }
        if (established == null) {
            // A device need not report the first data on a queue pair that is ready to send, and Soft-RoCE does not.
            if (unconfirmed && early.isEmpty()) {
                confirm(() -> {});
            }
            early.add(new EarlyMessage(buffer, length));
            return;
        }
        String violation = established.inbox.onMessage(buffer, length);
        if (violation != null) {
            close(resources.protocolError(established.ends.peer(), "the peer sent " + violation));
        }
    }

    void onPostFailed() {
        close(new Fault(
                Reason.DEVICE_ERROR,
                "the device refused a work request, with errno " + resources.control.verbs.lastPostError()));
    }

    /** Stops posting and drains. Posted messages are failed only after the queue pair is destroyed. */
    public void close(Fault why) {
        if (!isOpen()) {
            return;
        }
        closedBy = why;

        owner.onClosing(this, why);
        if (established != null) {
            established.abandon(why);
        }
        if (unconfirmed) {
            // Destroying an unconfirmed id would send a reject. If the peer is connected by then, that is an LBUG in
            // Lustre 2.15 and earlier. A peer ignores a disconnect until it is ready, so wait briefly for that.
            long age = resources.scheduler.now() - acceptedAt;
            resources.scheduler.schedule(readyToUseTimeout, Math.max(0, READY_NANOS - age));
        } else {
            disconnect();
        }
    }

    private void awaitConfirmation() {
        if (unconfirmed) {
            resources.scheduler.schedule(confirmationTimeout, DRAIN_NANOS);
        } else {
            disconnect();
        }
    }

    private void disconnect() {
        resources.scheduler.cancel(readyToUseTimeout);
        resources.scheduler.cancel(confirmationTimeout);
        resources.control.release(
                () -> {
                    if (id.handle() != 0) {
                        resources.control.verbs.disconnect(id.handle());
                    }
                },
                () -> {
                    resources.scheduler.schedule(drainTimeout, DRAIN_NANOS);
                    destroyIfDrained();
                });
    }

    private void destroyIfDrained() {
        if (!isOpen()
                && drainTimeout.isSet()
                && (receives == null || receives.isDrained())
                && (established == null || established.sends.isDrained())) {
            destroy();
        }
    }

    private void destroy() {
        resources.scheduler.cancel(drainTimeout);
        resources.control.release(qpResources::destroy, () -> {
            if (established != null) {
                established.failRemaining(requireNonNull(closedBy));
            }
            resources.connections.remove(tag);
            if (onDestroyed != null) {
                onDestroyed.run();
            }
        });
    }

    /** Runs an action once this is destroyed and its memory is released. */
    public void whenDestroyed(Runnable action) {
        onDestroyed = action;
    }
}
