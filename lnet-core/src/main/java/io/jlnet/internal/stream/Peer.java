package io.jlnet.internal.stream;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.collections.LongMap;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the streams with one peer share: budgets and liveness. Only the oldest stream is probed, since a restart that
 * has ended any has ended that one. On the loop.
 */
final class Peer {
    /** How many ticks make the time that a peer may be silent. */
    static final int TICKS_PER_TIMEOUT = 30;

    private static final int TICKS_PER_PROBE = 5;

    /** A peer that was dialled and refuses connections for this long has exited. */
    private static final int TICKS_OF_REFUSAL = 4;

    final Budget.Share sending = new Budget.Share();
    final Budget.Share receiving = new Budget.Share();

    final PullWindow pulls;

    /** Oldest first. */
    final LinkedQueue<Connection> open = new LinkedQueue<>();

    /** By the peer's id. */
    final LongMap<Connection> accepting = new LongMap<>();

    /** In any state. */
    int connections;

    int framesUnderWay;

    @Nullable
    LnetException lastFailure;

    private final Endpoint endpoint;
    private int ticks;
    private int silentTicks;
    private int refusedTicks;
    private boolean probedAll;

    Peer(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.pulls = new PullWindow(endpoint);
    }

    void addAccepting(Connection connection) {
        accepting.put(connection.peerId, connection);
        endpoint.accepting++;
    }

    void removeAccepting(Connection connection) {
        accepting.remove(connection.peerId);
        endpoint.accepting--;
    }

    void onHeard() {
        silentTicks = 0;
        refusedTicks = 0;
        lastFailure = null;
    }

    void onSent() {
        lastFailure = null;
    }

    void onSendFailed(LnetException why) {
        lastFailure = why;
    }

    /** Returns whether it is still in use. */
    boolean tick() {
        probedAll = false;
        if (!open.isEmpty()) {
            boolean refuses = lastFailure != null && lastFailure.reason() == Reason.NOT_LISTENING;
            refusedTicks = refuses ? refusedTicks + 1 : 0;
            if (++silentTicks > TICKS_PER_TIMEOUT) {
                String why = "the peer has not answered for " + Timeouts.describe(endpoint.peerTimeout);
                forEachOpen(connection -> connection.drop(explain(connection, why)));
            } else if (refusedTicks > TICKS_OF_REFUSAL) {
                forEachOpen(connection -> {
                    if (connection.isDialled()) {
                        connection.drop(explain(connection, "the peer has gone"));
                    }
                });
            }
            if (++ticks % TICKS_PER_PROBE == 0 || refuses) {
                probeOldest();
            }
        }
        return connections > 0 || framesUnderWay > 0 || sending.bytes > 0 || receiving.bytes > 0;
    }

    /** Takes the reason from the last failure to reach the peer, if there was one. */
    LnetException explain(Connection connection, String why) {
        LnetException last = lastFailure;
        if (last == null) {
            return connection.failure(Reason.TIMED_OUT, why);
        }
        String message = connection.user + " has ended: " + why + ": " + last.getMessage();
        return new LnetException(last.reason(), Stage.SEND, connection.user.peer(), message, last.diagnosis());
    }

    void probeOldest() {
        Connection oldest = open.peek();
        if (oldest != null) {
            oldest.probe();
        }
    }

    /** The peer has forgotten one stream, and so perhaps many. */
    void probeAll() {
        if (!probedAll) {
            probedAll = true;
            forEachOpen(Connection::probe);
        }
    }

    /** The action may end the stream that it is given. */
    void forEachOpen(Consumer<Connection> action) {
        Connection next;
        for (Connection connection = open.peek(); connection != null; connection = next) {
            next = connection.next();
            action.accept(connection);
        }
    }
}
