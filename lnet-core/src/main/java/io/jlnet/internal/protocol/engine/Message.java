package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.peers.LocalEnd;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.selection.PathConstraint;
import io.jlnet.internal.protocol.selection.PathRequest;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import org.jspecify.annotations.Nullable;

/** An outgoing message, with the path it takes and the credits it holds. */
final class Message extends Outbound {
    /** Is told how the message ended, after its credits have been returned. */
    interface Owner {
        void onSent();

        default void onFetched(int count) {
            throw new IllegalStateException("only an exact GET can be fetched");
        }

        void onFailed(Fault why, Stage stage);

        /** The message is about to be resent on another path. */
        default void onNewPath() {}
    }

    /** In each state the message holds one more resource than in the one before. */
    enum State {
        IDLE,
        WAITING_FOR_ANOTHER_PATH,
        WAITING_FOR_PEER_CREDIT,
        WAITING_FOR_INTERFACE_CREDIT,
        READY,
        WITH_LINK
    }

    /** Roughly the cost of a message besides its payload, in bytes. */
    private static final int BASE_WEIGHT = 256;

    final Owner owner;
    final PathRequest pathRequest = new PathRequest();
    State state = State.IDLE;

    /** An ACK or REPLY from this node, which takes its request's path. */
    boolean isResponse;

    boolean isForwarded;
    boolean isRouted;
    /** A ping or its reply. These test a path, so a few may bypass the credit queues. */
    boolean isUrgent;

    boolean passedQueues;
    /** Whether it holds its peer credit for the duration of a large transfer. */
    boolean isBulk;

    /** The round in which it took its interface credit, for {@code OutstandingCredits}. */
    long creditRound;

    int resends;
    /** Why its previous path failed, while it waits for another. */
    @Nullable
    Fault lastFailure;

    Stage lastFailureStage = Stage.QUEUE;

    private final Sender sender;
    private @Nullable Path path;

    Message(Sender sender, Owner owner) {
        this.sender = sender;
        this.owner = owner;
    }

    void route(Path along, int pid) {
        if (path != along) {
            path = along;
            peer = along.remote.nid;
        }
        peerPid = pid;
    }

    void carry(Memory bytes, long start, int count) {
        if (memory != bytes) {
            memory = bytes;
        }
        offset = start;
        length = count;
    }

    void send() {
        sender.send(this);
    }

    Path path() {
        return requireNonNull(path);
    }

    LocalEnd local() {
        return path().local;
    }

    PeerInterface remote() {
        return path().remote;
    }

    int weight() {
        return BASE_WEIGHT + length;
    }

    /** A GET is only a header, unless the link fetches the data itself by RDMA. */
    boolean carriesBulk() {
        return length > MAX_SMALL_PAYLOAD
                && (header.payloadLength > 0
                        || (exactLength && !isRouted && peer.net().isRdma()));
    }

    /** See {@link io.jlnet.internal.driver.Link#batches}. One that waits for a connection must stay easy to move. */
    boolean isBatched() {
        return path().isConnected() && local().link().batches(header.payloadLength);
    }

    boolean isMovable() {
        return !isResponse && !isUrgent && pathRequest.constraint != PathConstraint.EXACT_PAIR;
    }

    /** Counts a failed try on both ends of its path. */
    void count(Failure kind) {
        local().statistics.failures().count(kind);
        remote().statistics.failures().count(kind);
    }

    boolean isWaiting() {
        return state != State.IDLE && state != State.WITH_LINK;
    }

    @Override
    public void sent() {
        sender.finish(this);
        owner.onSent();
    }

    @Override
    public void fetched(int count) {
        path().signsOfLife++;
        path().noteMoved(count);
        path().countReceived(MessageType.REPLY, count);
        sender.finish(this);
        owner.onFetched(count);
    }

    @Override
    public void failed(Fault why, boolean mayHaveArrived) {
        Stage unsent = why.reason() == Reason.BAD_BUFFER ? Stage.QUEUE : Stage.CONNECT;
        sender.fail(this, why, mayHaveArrived ? Stage.SEND : unsent);
    }
}
