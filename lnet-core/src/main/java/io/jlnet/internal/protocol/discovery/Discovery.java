package io.jlnet.internal.protocol.discovery;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.engine.PeerWalk;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ping, and the exchange of NID lists with peers. Messages do not wait for it: until it is done, they go to the
 * NID that the caller named. Runs on the loop.
 */
public final class Discovery implements Engine.Observer {
    private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);

    /**
     * A peer that failed like this would do so again for each message. After other failures the next message retries.
     */
    private static final Set<Reason> BAD_ANSWERS = Set.of(Reason.PROTOCOL_ERROR, Reason.NO_MATCH, Reason.REMOTE_ERROR);

    /** The failures which show that no node is at a NID, rather than that this node could not send the ping. */
    private static final Set<Reason> NO_ANSWER = Set.of(
            Reason.TIMED_OUT, Reason.NO_ROUTE, Reason.PEER_UNREACHABLE, Reason.NOT_LISTENING, Reason.PEER_REFUSED);

    private record Answer(Nid primaryNid, List<Nid> nids, boolean isMultiRail) implements PeerInfo {}

    private final Engine engine;
    private final Duration backgroundTimeout;
    private final Responder responder;
    private final NidLists lists;
    private final Pushes pushes;
    private final Set<Nid> underWay = new HashSet<>();
    private final Set<Net> silentNets = new HashSet<>();
    private final PeerWalk announcement;
    private PingInfo own;

    /** Whether discovery has been turned on or off since the last push to all peers. */
    private boolean switched;

    public Discovery(Engine engine, Duration backgroundTimeout) {
        this.engine = engine;
        this.backgroundTimeout = backgroundTimeout;
        this.responder = new Responder(engine, this::onPush);
        this.lists = new NidLists(engine, this::inquire, this::ask);
        this.own = describeSelf(engine, silentNets, 1);
        this.pushes = new Pushes(engine, backgroundTimeout, own);
        this.announcement = new PeerWalk(
                engine,
                batch -> batch.stream().map(PeerInterface::peer).distinct().forEach(this::announceTo),
                () -> switched = false);
        responder.publish(own);
    }

    private static PingInfo describeSelf(Engine engine, Set<Net> silentNets, int sequence) {
        List<LocalInterface> locals = engine.interfaces.all().stream()
                .filter(local -> local.nid() != Nid.LO)
                .toList();
        // Without the DISCOVERY flag, a peer uses only the NID that it heard from, and never dials a dial-only one.
        boolean dialable = locals.stream().allMatch(local -> local.link().dialOnlyReason() == null);
        int discovering = dialable && engine.settings.isOn(Setting.DISCOVERY) ? PingInfo.DISCOVERY : 0;
        int routing = engine.settings.isOn(Setting.ROUTING) ? 0 : PingInfo.NOT_ROUTING;
        return new PingInfo(
                PingInfo.NI_STATUS | PingInfo.MULTI_RAIL | discovering | routing,
                Node.PID,
                sequence,
                locals.stream()
                        .map(local -> new PingInfo.Entry(
                                local.nid(),
                                local.isUp() && !silentNets.contains(local.nid().net())))
                        .toList());
    }

    @Override
    public void interfacesChanged() {
        PingInfo before = own;
        own = describeSelf(engine, silentNets, own.sequence() + 1);
        responder.publish(own);
        boolean added = !before.nids().containsAll(own.nids()) || !own.has(PingInfo.DISCOVERY);
        pushes.publish(own, added);
        if (added) {
            engine.peers.noteOwnAddition();
        }
        switched |= before.has(PingInfo.DISCOVERY) != own.has(PingInfo.DISCOVERY);
        announcement.start();
    }

    /** Sets whether a router's NID list reports its interfaces on a net as down, which takes the routes there down. */
    public void reportNet(Net net, boolean alive) {
        if (!engine.isClosing() && (alive ? silentNets.remove(net) : silentNets.add(net))) {
            engine.guards.log.info(
                    LOG, "This router reports net {} as {}", net, alive ? "up again" : "down: no node on it answers");
            interfacesChanged();
        }
    }

    /** Runs before the reply is sent. Otherwise a node that has just started would be told that its own net is down. */
    @Override
    public void expectPing(Net net) {
        reportNet(net, true);
    }

    private void announceTo(Peer peer) {
        if (switched) {
            peer.contacted = false;
            peer.heardSequence = 0;
        }
        if (peer.isMultiRail() && !engine.isClosing()) {
            Path[] paths = engine.paths.ranking.of(peer);
            // A push into a silent net would be out of date if it ever arrived.
            if (paths.length > 0 && paths[0].isConnected() && !silentNets.contains(paths[0].local.nid.net())) {
                pushes.sendIfOutdated(paths[0].remote.nid);
            } else {
                peer.contacted = false;
            }
        }
    }

    @Override
    public void firstContact(Nid peer) {
        if (!own.has(PingInfo.DISCOVERY)) {
            // Push before the first message. Otherwise a kernel would dial us to discover us.
            pushes.sendIfOutdated(peer);
        }
        ask(peer);
    }

    @Override
    public void onSilence(Nid peer) {
        ask(peer);
    }

    @Override
    public void expectPush(Header header) {
        responder.expectPush(header);
    }

    private void inquire(Nid peer, Consumer<Boolean> onEnd) {
        fetch(
                peer,
                Nid.ANY,
                backgroundTimeout,
                learnerFor(peer).andThen(info -> onEnd.accept(false)),
                failure -> onEnd.accept(NO_ANSWER.contains(failure.reason())));
    }

    private void ask(Nid peer) {
        if (underWay.add(peer)) {
            Consumer<PingInfo> learner = learnerFor(peer);
            fetch(peer, Nid.ANY, backgroundTimeout, learner.andThen(info -> underWay.remove(peer)), failure -> {
                underWay.remove(peer);
                PeerInterface known = engine.peers.find(peer);
                if (known != null && !BAD_ANSWERS.contains(failure.reason())) {
                    known.peer().contacted = false;
                }
                logFailure(failure);
            });
        }
    }

    public void ping(Nid peer, Nid source, Duration timeout, LoopFuture<PeerInfo> result) {
        fetch(peer, source, timeout, info -> result.succeed(answer(peer, info)), result::fail);
    }

    /** Pings over one path, merges the reply, and reports the failure or null. */
    public void probe(Path path, Duration timeout, Consumer<@Nullable LnetException> onEnd) {
        Nid peer = path.remote.nid;
        fetch(peer, path.local.nid, timeout, learnerFor(peer).andThen(info -> onEnd.accept(null)), onEnd);
    }

    /** Returns the handler for the reply to a ping that is about to be sent. */
    private Consumer<PingInfo> learnerFor(Nid peer) {
        PeerInterface asked = engine.peers.find(peer);
        int heardBefore = asked == null ? 0 : asked.peer().heardSequence;
        return info -> {
            if (asked != null && asked.peer().heardSequence == heardBefore && isOlder(info, asked.peer())) {
                // No newer list came meanwhile, so the peer has restarted. Behind a router nothing else shows that.
                asked.peer().forgetDiscovery();
            }
            onList(engine.peers.currentOf(peer), info);
        };
    }

    private static boolean isOlder(PingInfo info, Peer peer) {
        return Integer.compareUnsigned(info.sequence(), peer.heardSequence) < 0;
    }

    public void discover(Nid peer, Duration timeout, LoopFuture<PeerInfo> result) {
        long deadline = engine.loop.now() + Timeouts.toNanos(timeout);
        fetch(
                peer,
                Nid.ANY,
                timeout,
                info -> {
                    Nid reached = engine.peers.currentOf(peer);
                    lists.learn(reached, info);
                    if (lists.wantsPushes(reached, info)) {
                        Duration left = Duration.ofNanos(Math.max(1, deadline - engine.loop.now()));
                        pushes.send(reached, left, () -> result.succeed(answer(peer, info)), result::fail);
                    } else {
                        result.succeed(answer(peer, info));
                    }
                },
                result::fail);
    }

    private PeerInfo answer(Nid asked, PingInfo info) {
        PeerInterface known = engine.peers.find(engine.peers.currentOf(asked));
        return new Answer(
                engine.peers.primaryOf(asked),
                info.nids(),
                known != null && known.peer().isMultiRail());
    }

    private void fetch(
            Nid peer, Nid source, Duration timeout, Consumer<PingInfo> onInfo, Consumer<LnetException> onError) {
        Consumer<ByteBuffer> onReply = reply -> {
            PingInfo info;
            try {
                info = PingInfo.decode(reply).from(engine.peers.successorOf(peer));
            } catch (IllegalArgumentException e) {
                onError.accept(new LnetException(
                        Reason.PROTOCOL_ERROR, Stage.RESPONSE, peer, "bad ping reply: " + e.getMessage()));
                return;
            }
            onInfo.accept(info);
        };
        new DiscoveryTransfer(engine, peer, source, timeout, ByteBuffer.allocate(PingInfo.MAX_BYTES), onReply, onError)
                .get();
    }

    private void onPush(Nid sender, PingInfo info) {
        PeerInterface known = lists.recordOf(sender);
        if (known != null && isOlder(info, known.peer())) {
            // A newer list overtook it, as happens with several connections, or its sender has restarted.
            ask(sender);
        }
        onList(sender, info);
    }

    private void onList(Nid sender, PingInfo info) {
        if (engine.interfaces.find(sender) == null) {
            reportNet(sender.net(), true);
        }
        PeerInterface known = lists.recordOf(sender);
        if (known != null
                && !isOlder(info, known.peer())
                && (known.peer().heardSequence == 0 || !info.equals(known.peer().info))) {
            lists.learn(sender, info);
        }
        if (lists.wantsPushes(sender, info)) {
            pushes.sendIfOutdated(sender);
        }
    }

    /** Merges again the NID lists that a limit may have cut short. */
    public void limitChanged() {
        lists.learnAllAgain();
    }

    private void logFailure(LnetException failure) {
        engine.guards.log.debug(LOG, "Discovery of {} failed: {}", failure.peer(), failure.getMessage());
    }
}
