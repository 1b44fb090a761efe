package io.jlnet.o2ib.internal.link;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Backoff;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.connection.Connection;
import io.jlnet.o2ib.internal.control.CmId;
import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.internal.wire.ConnectionEnds;
import io.jlnet.o2ib.internal.wire.ConnectionParams;
import io.jlnet.o2ib.internal.wire.IbType;
import io.jlnet.o2ib.internal.wire.MessageReader;
import io.jlnet.o2ib.internal.wire.MessageWriter;
import io.jlnet.o2ib.internal.wire.PortConnreq;
import io.jlnet.o2ib.internal.wire.Rejection;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The active side of one connection's handshake, including the retries after rejections. */
final class Dial implements Connection.Owner {
    private static final int RESOLVE_MILLIS = 5000;
    private static final int HIGHEST_LOW_PORT = 1023;
    private static final int LOWEST_LOW_PORT = 512;
    /** Retries without delay: the queue depth, the fragment count and a stale stamp can each need one. */
    private static final int PROMPT_RETRIES = 3;

    /** How long to wait while the interface is at its limit of dials. */
    private static final long DELAY_AT_LIMIT = TimeUnit.MILLISECONDS.toNanos(250);

    private final RdmaPeer peer;
    private final LocalSide local;
    private final Scheduler scheduler;
    private final DialFaults faults;
    private final int index;
    private final int setSize;
    private final Backoff backoff = new Backoff(40, 1000, Backoff::jitterAround);
    private final Timer retry = new Timer(this::attempt);
    private final Timer timeout = new Timer(this::expire);
    private @Nullable Connection connection;
    private ConnectionParams offered;
    private int retries;
    private boolean established;
    private boolean withPorts;
    private boolean stopped;
    /** Set by a control job. */
    private volatile boolean fromLowPort;

    private Fault waitReason = new Fault(Reason.TIMED_OUT, "waiting for other handshakes to finish");

    /** The index, from 0, is this dial's place among the {@code setSize} dials to the peer. */
    Dial(RdmaPeer peer, LocalSide local, int index, int setSize) {
        this.index = index;
        this.setSize = setSize;
        this.peer = peer;
        this.local = local;
        this.scheduler = local.resources().scheduler;
        this.offered = local.offer();
        this.faults = new DialFaults(peer.nid, local.settings().portOf(peer.nid));
    }

    void start() {
        scheduler.schedule(timeout, local.resources().timeoutNanos());
        attempt();
    }

    Fault waitReason() {
        return waitReason;
    }

    /** A retry keeps the rejection that caused it, which is more informative. */
    private void setWaitReason(Fault step) {
        waitReason = retries == 0 ? step : waitReason;
    }

    private void attempt() {
        Fault refusal = PortRequest.dialRefusal(peer.nid);
        withPorts = PortRequest.isNeeded(local.nid(), peer.nid) && !peer.asPlainNid;
        if (refusal != null) {
            waitReason = refusal;
            scheduler.schedule(timeout, 0);
        } else if (peer.asPlainNid) {
            local.resources().host.claimPlainNid(this::onClaimed);
        } else {
            resolveAddress();
        }
    }

    private void onClaimed(@Nullable Fault holder) {
        if (stopped) {
            return;
        }
        if (holder == null) {
            resolveAddress();
            return;
        }
        waitReason = PortRequest.plainNidTaken(local.nid(), peer.nid, holder.detail());
        if (holder.reason() == Reason.BUSY && peer.needsConnection()) {
            scheduler.schedule(retry, PortRequest.TURN_NANOS);
        } else {
            // From the timer, since the rest of the set may not have started yet.
            scheduler.schedule(timeout, 0);
        }
    }

    private void resolveAddress() {
        if (!peer.link.handshakes.tryBegin(this)) {
            scheduler.schedule(retry, Backoff.jitterAround(DELAY_AT_LIMIT, scheduler.random()));
            return;
        }
        setWaitReason(faults.resolving());
        connection = new Connection(local.resources(), new CmId(local.resources().control), this);
        connection.call(
                (verbs, id) -> {
                    id.create();
                    fromLowPort = bindSource(verbs, id.handle());
                    verbs.resolveAddress(
                            id.handle(),
                            LocalSide.addressOf(peer.nid),
                            local.settings().portOf(peer.nid),
                            RESOLVE_MILLIS);
                },
                () -> {});
    }

    /**
     * Binds a privileged port if permitted, as some peers demand one, and returns whether it did. Each dial of a set
     * uses a different port: on RoCEv2 the port decides a connection's path through ECMP and link aggregation.
     */
    private boolean bindSource(Verbs verbs, long id) throws VerbsException {
        int address = LocalSide.addressOf(local.nid());
        verbs.allowAddressReuse(id);
        for (int port = HIGHEST_LOW_PORT - index; port >= LOWEST_LOW_PORT; port -= setSize) {
            try {
                if (port != local.settings().servicePort()) {
                    verbs.bind(id, address, port);
                    return true;
                }
            } catch (VerbsException e) {
                if (e.errno() != VerbsException.EADDRINUSE && e.errno() != VerbsException.EADDRNOTAVAIL) {
                    break;
                }
            }
        }
        verbs.bind(id, address, 0);
        return false;
    }

    @Override
    public void onHandshakeEvent(CmEvent event) {
        Connection current = requireNonNull(connection);
        switch (event.kind()) {
            case ADDRESS_RESOLVED -> {
                setWaitReason(faults.noPath("has not answered yet"));
                current.call(this::resolveRoute, () -> {});
            }
            case ROUTE_RESOLVED -> {
                setWaitReason(new Fault(Reason.TIMED_OUT, "the queue pair is still being made"));
                current.build(peer.params.depth(), depth -> connect(current, depth), current::close);
            }
            case ESTABLISHED -> onAccepted(current, event.privateData());
            case REJECTED -> onRejected(event);
            case ADDRESS_ERROR -> end(faults.addressError(event.status()));
            case ROUTE_ERROR -> end(faults.noPath("gave status " + event.status()));
            case UNREACHABLE -> end(faults.unanswered(" (status " + event.status() + ")"));
            case CONNECT_ERROR -> end(faults.notReady(event.status()));
            default -> {}
        }
    }

    private void resolveRoute(Verbs verbs, CmId id) throws VerbsException {
        if (local.config().tos() >= 0) {
            verbs.setTos(id.handle(), local.config().tos());
        }
        verbs.resolveRoute(id.handle(), RESOLVE_MILLIS);
    }

    private void connect(Connection current, int depth) {
        setWaitReason(faults.unanswered(""));
        offered = peer.params.withDepth(depth);
        byte[] request = MessageWriter.handshake(
                IbType.CONNREQ, new ConnectionEnds(local.nid(), local.stamp(), peer.nid, peer.stamp), offered);
        if (withPorts) {
            PortConnreq.addTo(
                    request,
                    PortRequest.of(local.nid(), peer.nid, local.resources().host.secret()));
        }
        current.call(
                (verbs, id) -> {
                    local.applyAckTimeout(verbs, id);
                    verbs.connect(id.handle(), request, local.config().retryCount(), LocalSide.RNR_RETRIES);
                },
                () -> {});
    }

    private void onAccepted(Connection current, ByteBuffer answer) {
        MessageReader reader = new MessageReader(answer);
        String violation = reader.open(0, answer.remaining());
        violation = violation != null ? violation : checkAcceptance(reader);
        if (violation != null) {
            end(local.resources().protocolError(peer.nid, "the peer accepted with " + violation));
            return;
        }
        Fault full = local.resources().guards.connectionRefusal(peer.nid);
        if (full != null) {
            end(full);
            return;
        }
        established = true;
        stop();
        ConnectionEnds ends = new ConnectionEnds(
                local.nid(), local.stamp(), peer.nid, reader.ends().peerStamp());
        peer.onEstablished(this, current, ends, reader.params().depth());
    }

    private @Nullable String checkAcceptance(MessageReader reader) {
        if (reader.type() != IbType.CONNACK) {
            return "a " + reader.type();
        }
        if (!reader.belongsTo(new ConnectionEnds(
                local.nid(), local.stamp(), peer.nid, reader.ends().peerStamp()))) {
            return "another NID or incarnation than was dialled";
        }
        ConnectionParams granted = reader.params();
        boolean fits =
                granted.areUsable() && granted.depth() <= offered.depth() && granted.fragments() <= offered.fragments();
        return fits ? null : granted + ", though we offered " + offered;
    }

    private void onRejected(CmEvent event) {
        Rejection rejection =
                event.status() == CmEvent.REJECT_BY_CONSUMER ? Rejection.decode(event.privateData()) : null;
        if (withPorts && Rejection.UNRECOGNISED.equals(rejection)) {
            onPortsRejected();
        } else if (withPorts && Rejection.unrecognised(true).equals(rejection)) {
            end(new RejectFaults(local.nid(), peer.nid, offered, fromLowPort).of(Rejection.UNRECOGNISED));
        } else if (rejection != null) {
            Fault why = new RejectFaults(local.nid(), peer.nid, offered, fromLowPort).of(rejection);
            boolean raceIsSettled = rejection.why() == Rejection.CONN_RACE && peer.hasConnectionOrAcceptance();
            if (!raceIsSettled && peer.applyRejection(rejection, offered)) {
                retry(why);
            } else {
                end(why);
            }
        } else if (event.status() == CmEvent.REJECT_NO_LISTENER) {
            end(faults.notListening());
        } else if (event.status() == CmEvent.REJECT_STALE_CONNECTION) {
            retry(RejectFaults.ofStatus(event.status()));
        } else {
            end(RejectFaults.ofStatus(event.status()));
        }
    }

    private void onPortsRejected() {
        Fault why = PortRequest.unsupported(local.nid(), peer.nid);
        if (PortRequest.mayFallBack(local.nid(), peer.nid)) {
            peer.asPlainNid = true;
            dropConnection(why);
            scheduler.schedule(retry, 0);
        } else {
            end(why);
        }
    }

    private void retry(Fault why) {
        if (!peer.needsConnection()) {
            end(why);
            return;
        }
        waitReason = why;
        dropConnection(why);
        retries++;
        scheduler.schedule(retry, retries <= PROMPT_RETRIES ? 0 : backoff.next(scheduler.random()));
    }

    private void expire() {
        end(waitReason);
    }

    /** Fails this dial. */
    void end(Fault why) {
        stop();
        dropConnection(why);
        peer.onDialFailed(this, why);
    }

    private void stop() {
        stopped = true;
        scheduler.cancel(retry);
        scheduler.cancel(timeout);
        peer.link.handshakes.end(this);
    }

    private void dropConnection(Fault why) {
        Connection dropped = connection;
        connection = null;
        peer.link.handshakes.end(this);
        if (dropped != null) {
            dropped.close(why);
        }
    }

    @Override
    public void onClosing(Connection closing, Fault why) {
        if (closing != connection) {
            return;
        }
        if (established) {
            peer.onLost(closing, why);
        } else {
            end(why);
        }
    }
}
