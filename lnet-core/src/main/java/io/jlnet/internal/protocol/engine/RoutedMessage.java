package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.selection.PathConstraint;
import io.jlnet.internal.protocol.status.Traffic;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Another node's message that this router stores whole and then forwards. */
final class RoutedMessage implements Message.Owner {
    /** The order matters: at each step the message holds one more resource than at the one before. */
    enum Step {
        NONE,
        WAITING_FOR_SENDER_CREDIT,
        WAITING_FOR_BUFFER_CREDIT,
        READY,
        BUFFERED
    }

    /** A message holds one of its sender's few credits, so it must not wait long for a dead destination. */
    private static final long DIAL_NANOS = TimeUnit.SECONDS.toNanos(4);

    final IncomingMessage incoming;
    final Message message;
    Step step = Step.NONE;

    private final Engine engine;
    private final Timer dialLimit = new Timer(this::onDialLimit);

    RoutedMessage(Engine engine, IncomingMessage incoming) {
        this.engine = engine;
        this.incoming = incoming;
        this.message = new Message(engine.sender, this);
        message.isForwarded = true;
    }

    /**
     * Returns whether there is a path to the next hop. After a dial has hung, only one message at a time retries it.
     */
    boolean address() {
        message.header.copyFrom(incoming.header);
        message.pathRequest.set(Nid.ANY, incoming.header.destination, PathConstraint.PREFER_DESTINATION);
        return engine.admission.refusalFor(incoming.header.destination) == null
                && engine.addressing.address(message)
                && !(message.path().dialHung && message.path().load > 0);
    }

    /** {@code counted} says whether the incoming message has already been counted as dropped. */
    void onStored(@Nullable Fault why, boolean counted) {
        // The path is chosen again, since paths may have changed while the payload arrived.
        if (why != null || step != Step.BUFFERED || !address()) {
            if (!counted) {
                countDrop(incoming.path());
            }
            end(false);
            return;
        }
        MessageType type = message.header.type;
        if ((type == MessageType.PUT || type == MessageType.GET) && message.header.portal != 0 && !message.isRouted) {
            engine.noteContact(message.remote());
        }
        message.carry(incoming.memory, 0, incoming.length);
        message.resends = 0;
        engine.paths.noteUse(message.path());
        onNewPath();
        engine.sender.send(message);
    }

    @Override
    public void onNewPath() {
        if (!message.path().isConnected()) {
            engine.loop.schedule(dialLimit, DIAL_NANOS);
        }
    }

    private void onDialLimit() {
        Path path = message.path();
        if (!path.isConnected() && path.local.closedBy == null) {
            path.dialHung = true;
            engine.paths.giveUp(path, new Fault(Reason.PEER_UNREACHABLE, path.remote.nid + " does not answer a dial"));
        }
    }

    @Override
    public void onSent() {
        end(true);
    }

    @Override
    public void onFailed(Fault why, Stage stage) {
        countDrop(message.path());
        end(false);
    }

    private void countDrop(Path path) {
        path.local.statistics.dropped().count(incoming.header.type, incoming.header.payloadLength);
        path.remote.statistics.dropped().count(incoming.header.type, incoming.header.payloadLength);
    }

    private void end(boolean forwarded) {
        Traffic count = forwarded ? engine.counters.routed : engine.counters.notRouted;
        count.count(incoming.header.type, incoming.header.payloadLength);
        engine.loop.cancel(dialLimit);
        message.memory = Memory.EMPTY;
        engine.forwarder.release(this);
        incoming.releaseHold();
    }
}
