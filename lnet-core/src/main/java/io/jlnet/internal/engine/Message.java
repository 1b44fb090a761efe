package io.jlnet.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.memory.Memory;
import io.jlnet.internal.peers.PeerInterface;
import io.jlnet.internal.wire.MessageType;
import io.jlnet.lnet.Stage;
import org.jspecify.annotations.Nullable;

/** An outgoing message, with the path it takes and the credits it holds. */
final class Message extends Outbound {
    /** Hears how the message ended, after its credits are back. */
    interface Owner {
        void onSent();

        void onFetched(int count);

        void onFailed(Fault why, Stage stage);
    }

    /** Each place holds one more thing than the one before. */
    enum Place {
        IDLE,
        WAITING_FOR_PEER_CREDIT,
        WAITING_FOR_INTERFACE_CREDIT,
        READY,
        WITH_LINK
    }

    final Owner owner;
    private final Sender sender;
    private @Nullable LocalInterface local;
    private @Nullable PeerInterface remote;
    Place place = Place.IDLE;

    Message(Sender sender, Owner owner) {
        this.sender = sender;
        this.owner = owner;
    }

    void route(LocalInterface from, PeerInterface to, int pid) {
        local = from;
        remote = to;
        peer = to.nid;
        peerPid = pid;
    }

    void carry(Memory bytes, long start, int count) {
        memory = bytes;
        offset = start;
        length = count;
    }

    LocalInterface local() {
        return requireNonNull(local);
    }

    PeerInterface remote() {
        return requireNonNull(remote);
    }

    boolean isWaiting() {
        return place != Place.IDLE && place != Place.WITH_LINK;
    }

    boolean isConnected() {
        return remote().isConnectedFrom(local().nid);
    }

    @Override
    public void sent() {
        sender.finish(this);
        owner.onSent();
    }

    @Override
    public void fetched(int count) {
        local().statistics.received().count(MessageType.REPLY, count);
        remote().statistics.received().count(MessageType.REPLY, count);
        sender.finish(this);
        owner.onFetched(count);
    }

    @Override
    public void failed(Fault why, boolean mayHaveArrived) {
        sender.fail(this, why, mayHaveArrived ? Stage.SEND : Stage.CONNECT);
    }
}
