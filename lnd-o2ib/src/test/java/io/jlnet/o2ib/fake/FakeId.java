package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.CmEvent.Kind;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Stream;

/** A connection-manager id, with the event sequences of InfiniBand and RoCE. */
final class FakeId extends Resource {
    private static final int REQUEST_BYTES = 56;
    private static final int ACCEPT_BYTES = 196;
    private static final int REJECT_BYTES = 148;
    private static final int REJECT_TIMEOUT = 4;
    private static final int FIRST_FREE_PORT = 32768;
    private static final byte[] NOTHING = {};

    private enum State {
        IDLE,
        BOUND,
        LISTENING,
        ADDRESS_RESOLVED,
        ROUTE_RESOLVED,
        CONNECTING,
        REQUESTED,
        ACCEPTED,
        CONNECTED,
        ENDED
    }

    final Session owner;

    FakeQueuePair queuePair;
    boolean onDevice;
    int devicePort;
    /** -1 is the fabric's. */
    int ackTimeout = -1;

    /** On RoCE, the path record takes this side's ACK time-out to the peer. */
    private int pathAckTimeout = -1;

    private State state = State.IDLE;
    private boolean reusesAddress;
    private boolean passive;
    private boolean established;
    private boolean announcedData;
    private int address;
    private int port;
    private int peerAddress;
    private int peerPort;
    /** Its end of the way to the peer, which a passive id has without being bound. */
    private int nearAddress;

    private FakeId peer;
    private FakeQueuePair peerQueuePair;

    FakeId(Session owner) {
        super(owner.host, "id", owner);
        this.owner = owner;
        this.devicePort = owner.host.servingPort;
    }

    boolean isListening() {
        return state == State.LISTENING;
    }

    boolean wasEstablished() {
        return established;
    }

    boolean reaches(FakeHost other) {
        return host.reaches(other) && (fabric.medium == null || fabric.medium.passes(nearAddress, peerAddress));
    }

    boolean fits(long bytes) {
        return fabric.medium == null || fabric.medium.fits(nearAddress, peerAddress, bytes);
    }

    void carry(long bytes, Runnable arrival) {
        fabric.medium.carry(nearAddress, peerAddress, bytes, arrival);
    }

    void allowAddressReuse() throws VerbsException {
        require(Call.SET_OPTION, state == State.IDLE);
        reusesAddress = true;
    }

    void connectToItself() throws VerbsException {
        require(Call.CONNECT_TO_ITSELF, state == State.BOUND && queuePair != null);
        established = true;
        queuePair.connectTo(queuePair);
    }

    boolean hasDialled() {
        return !passive && peerPort != 0;
    }

    int port() {
        return port;
    }

    void setTos() throws VerbsException {
        require(Call.SET_OPTION, state == State.IDLE || state == State.BOUND || state == State.ADDRESS_RESOLVED);
    }

    void bind(int localAddress, int localPort) throws VerbsException {
        require(Call.BIND, state == State.IDLE);
        boolean served = host.serves(localAddress);
        if (!served && !host.addressesWithoutDevice.contains(localAddress)) {
            throw Call.BIND.failure(VerbsException.EADDRNOTAVAIL);
        }
        if (!served && localAddress >>> 24 != 127) {
            throw Call.BIND.failure(VerbsException.ENODEV);
        }
        if (localPort != 0 && localPort < 1024 && !host.privileged) {
            throw Call.BIND.failure(VerbsException.EACCES);
        }
        address = localAddress;
        port = localPort != 0 ? localPort : FIRST_FREE_PORT + handle % FIRST_FREE_PORT;
        if (sharers().anyMatch(other -> !reusesAddress || !other.reusesAddress || other.isListening())) {
            throw Call.BIND.failure(VerbsException.EADDRINUSE);
        }
        onDevice = served;
        state = State.BOUND;
        host.boundIds.add(this);
    }

    void listen() throws VerbsException {
        require(Call.LISTEN, state == State.BOUND);
        if (sharers().findAny().isPresent()) {
            throw Call.LISTEN.failure(VerbsException.EADDRINUSE);
        }
        state = State.LISTENING;
    }

    void resolveAddress(int toAddress, int toPort) throws VerbsException {
        require(Call.RESOLVE_ADDRESS, state == State.BOUND);
        if (!onDevice || !host.portActive || fabric.hostAt(toAddress) == null) {
            report(Kind.ADDRESS_ERROR, -VerbsException.ETIMEDOUT, NOTHING, 0);
            return;
        }
        nearAddress = address;
        peerAddress = toAddress;
        peerPort = toPort;
        state = State.ADDRESS_RESOLVED;
        report(Kind.ADDRESS_RESOLVED);
    }

    void resolveRoute() throws VerbsException {
        require(Call.RESOLVE_ROUTE, state == State.ADDRESS_RESOLVED);
        if (!host.hasFabricPaths) {
            report(Kind.ROUTE_ERROR, -VerbsException.ETIMEDOUT, NOTHING, 0);
            return;
        }
        pathAckTimeout = ackTimeout;
        state = State.ROUTE_RESOLVED;
        report(Kind.ROUTE_RESOLVED);
    }

    void connect(byte[] data) throws VerbsException {
        require(Call.CONNECT, state == State.ROUTE_RESOLVED && queuePair != null && data.length <= REQUEST_BYTES);
        state = State.CONNECTING;
        FakeHost target = fabric.hostAt(peerAddress);
        byte[] copy = data.clone();
        fabric.transmit(this, target, () -> arriveAt(target, copy), this::onNoAnswer);
    }

    void accept(byte[] data) throws VerbsException {
        requireRequest(Call.ACCEPT, queuePair != null && data.length <= ACCEPT_BYTES);
        state = State.ACCEPTED;
        queuePair.connectTo(peerQueuePair);
        peer.peerQueuePair = queuePair;
        byte[] copy = data.clone();
        send(() -> peer.onAccepted(copy), () -> {
            onNoAnswer();
            peer.onNoAnswer();
        });
    }

    void reject(byte[] data) throws VerbsException {
        requireRequest(Call.REJECT, data.length <= REJECT_BYTES);
        state = State.ENDED;
        byte[] copy = data.clone();
        send(() -> peer.onRejected(CmEvent.REJECT_BY_CONSUMER, copy), peer::onNoAnswer);
    }

    /** librdmacm readies the active side's queue pair, and answers the peer, only when the event is read. */
    void onEstablishedRead() {
        established = true;
        if (!passive && queuePair != null) {
            queuePair.connectTo(peerQueuePair);
            if (state == State.CONNECTED && !peer.host.losesReadyToUse && !host.neverConfirms) {
                send(peer::establish, peer::onNoAnswer);
            }
        }
    }

    void onData() {
        if (state == State.ACCEPTED && !announcedData && fabric.profile.isCard()) {
            announcedData = true;
            host.announce(DeviceEvent.Kind.COMMUNICATION_ESTABLISHED, queuePair.handle);
        }
    }

    void establish() {
        if (state == State.ACCEPTED) {
            state = State.CONNECTED;
            report(Kind.ESTABLISHED);
        }
    }

    void disconnect() {
        if (queuePair != null) {
            queuePair.moveToError();
        }
        if (state == State.CONNECTED) {
            state = State.ENDED;
            Runnable answered = () -> {
                report(Kind.DISCONNECTED);
                report(Kind.OTHER);
            };
            send(
                    () -> {
                        peer.onDisconnected();
                        answered.run();
                    },
                    answered);
        }
    }

    void report(Kind kind) {
        report(kind, 0, NOTHING, 0);
    }

    @Override
    void onFreed() {
        State last = state;
        state = State.ENDED;
        host.boundIds.remove(this);
        owner.purge(this);
        if (last == State.CONNECTED) {
            send(peer::onDisconnected, () -> {});
        } else if (last == State.REQUESTED || last == State.ACCEPTED) {
            send(() -> peer.onRejected(CmEvent.REJECT_BY_CONSUMER, NOTHING), peer::onNoAnswer);
        } else if (last == State.CONNECTING && peer != null) {
            send(() -> peer.onRejected(REJECT_TIMEOUT, NOTHING), () -> {});
        }
    }

    private void arriveAt(FakeHost target, byte[] data) {
        if (state != State.CONNECTING) {
            return;
        }
        FakeId listener = target.boundIds.stream()
                .filter(id -> id.isListening() && id.address == peerAddress && id.port == peerPort)
                .findFirst()
                .orElse(null);
        if (listener == null) {
            onRejected(CmEvent.REJECT_NO_LISTENER, NOTHING);
            return;
        }
        peer = new FakeId(listener.owner);
        peer.peer = this;
        peer.peerQueuePair = queuePair;
        peer.nearAddress = peerAddress;
        peer.peerAddress = nearAddress;
        peer.ackTimeout = pathAckTimeout;
        peer.passive = true;
        peer.onDevice = true;
        peer.state = State.REQUESTED;
        target.boundIds.add(peer);
        listener.owner.deliver(new CmEvent(
                Kind.CONNECT_REQUEST, peer.handle, listener.handle, address, port, 0, padded(data, REQUEST_BYTES)));
    }

    private void onAccepted(byte[] data) {
        if (state == State.CONNECTING && host.failsToGetReady) {
            state = State.ACCEPTED;
            queuePair.moveToError();
            report(Kind.CONNECT_ERROR, -VerbsException.EINVAL, NOTHING, 0);
        } else if (state == State.CONNECTING) {
            state = State.CONNECTED;
            report(Kind.ESTABLISHED, 0, data, ACCEPT_BYTES);
        }
    }

    private void onRejected(int status, byte[] data) {
        if (isInHandshake()) {
            state = State.ENDED;
            if (queuePair != null) {
                queuePair.moveToError();
            }
            report(Kind.REJECTED, status, data, REJECT_BYTES);
        } else {
            host.lateRejections += state == State.CONNECTED ? 1 : 0;
            onDisconnected();
        }
    }

    /** The queue pair stays as it is until this side disconnects too. */
    private void onDisconnected() {
        if (state == State.CONNECTED || state == State.ACCEPTED) {
            state = State.ENDED;
            report(Kind.DISCONNECTED);
        }
    }

    private void onNoAnswer() {
        if (isInHandshake()) {
            state = State.ENDED;
            report(Kind.UNREACHABLE, -VerbsException.ETIMEDOUT, NOTHING, 0);
        }
    }

    private boolean isInHandshake() {
        return state == State.CONNECTING || state == State.REQUESTED || state == State.ACCEPTED;
    }

    private void send(Runnable arrival, Runnable loss) {
        fabric.transmit(this, peer.host, arrival, loss);
    }

    private void report(Kind kind, int status, byte[] data, int paddedLength) {
        if (isLive()) {
            owner.deliver(new CmEvent(kind, handle, 0, 0, 0, status, padded(data, paddedLength)));
        }
    }

    private Stream<FakeId> sharers() {
        return host.boundIds.stream().filter(other -> other != this && other.address == address && other.port == port);
    }

    /** The peer may have given up meanwhile, which is no misuse. */
    private void requireRequest(Call call, boolean valid) throws VerbsException {
        if (passive && state == State.ENDED) {
            throw call.failure(VerbsException.EINVAL);
        }
        require(call, state == State.REQUESTED && valid);
    }

    private void require(Call call, boolean valid) throws VerbsException {
        if (!valid) {
            fabric.violation(this + " cannot take this " + call + " while " + state);
            throw call.failure(VerbsException.EINVAL);
        }
    }

    private static ByteBuffer padded(byte[] data, int length) {
        return ByteBuffer.wrap(Arrays.copyOf(data, length)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
