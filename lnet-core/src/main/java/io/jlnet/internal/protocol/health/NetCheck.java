package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.engine.PeerWalk;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells a router's dead net from an idle one. When nothing has come from the net for as long as its nodes take to check
 * their gateway, it pings some of them. The net is reported down only if none answers.
 */
final class NetCheck {
    private static final int MAX_PINGS = 16;
    private static final long FIRST_RETRY = TimeUnit.SECONDS.toNanos(2);

    /** The failures which show that nobody answers, rather than that this node could not send the ping. */
    private static final Set<Reason> NO_ANSWER = Set.of(
            Reason.TIMED_OUT, Reason.NO_ROUTE, Reason.PEER_UNREACHABLE, Reason.NOT_LISTENING, Reason.CONNECTION_LOST);

    private static final Comparator<Path> LIKELIEST_FIRST = Comparator.comparing((Path path) -> !path.isConnected())
            .thenComparing(path -> !path.hasWorked())
            .thenComparing((first, second) -> Long.signum(second.failedAt() - first.failedAt()));

    private final Engine engine;
    private final Discovery discovery;
    private final Net net;

    /** The paths pinged since the net fell silent, so that successive rounds reach every node. */
    private final Set<Path> pinged = new HashSet<>();

    private final List<Path> chosen = new ArrayList<>();
    private long received;
    private long due;
    private long retry = FIRST_RETRY;
    private boolean pinging;
    private int unanswered;
    private boolean sawSilence;
    private boolean sawHold;

    NetCheck(Engine engine, Discovery discovery, Net net) {
        this.engine = engine;
        this.discovery = discovery;
        this.net = net;
        this.received = countReceived();
        this.due = engine.loop.now() + longestQuiet();
    }

    private long longestQuiet() {
        return engine.settings
                .seconds(Setting.ALIVE_ROUTER_CHECK_INTERVAL)
                .plus(engine.settings.seconds(Setting.ROUTER_PING_TIMEOUT))
                .toNanos();
    }

    private List<LocalInterface> interfaces() {
        return engine.interfaces.all().stream()
                .filter(local -> local.nid.net().equals(net))
                .toList();
    }

    private long countReceived() {
        return interfaces().stream()
                .mapToLong(local -> local.statistics.received().messages())
                .sum();
    }

    void sample() {
        long now = engine.loop.now();
        if (!hasHeard() && !pinging && (now - due >= 0 || due - now > longestQuiet())) {
            pinging = true;
            sawHold = false;
            sawSilence = false;
            chosen.clear();
            new PeerWalk(engine, this::choose, this::ping).start();
        }
    }

    private boolean hasHeard() {
        long before = received;
        received = countReceived();
        if (received != before) {
            due = engine.loop.now() + longestQuiet();
            retry = FIRST_RETRY;
            pinged.clear();
            sawSilence = false;
            discovery.reportNet(net, true);
        }
        return received != before;
    }

    private void choose(List<PeerInterface> batch) {
        for (PeerInterface remote : batch) {
            if (remote.nid.net().equals(net) && engine.interfaces.find(remote.nid) == null) {
                for (Path path : remote.paths()) {
                    // A connection with a deferred message is silent only because this node has stopped reading it.
                    sawHold |= path.held > 0;
                    if ((path.hasWorked() || path.uses > 0) && path.local.isUp() && !pinged.contains(path)) {
                        chosen.add(path);
                    }
                }
            }
        }
        chosen.sort(LIKELIEST_FIRST);
        chosen.subList(Math.min(MAX_PINGS, chosen.size()), chosen.size()).clear();
    }

    private void ping() {
        if (chosen.size() < MAX_PINGS) {
            pinged.clear();
        } else {
            pinged.addAll(chosen);
        }
        if (chosen.isEmpty() || sawHold || engine.isClosing()) {
            pinging = false;
            due = engine.loop.now() + longestQuiet();
            return;
        }
        long atStart = received;
        unanswered = chosen.size();
        for (Path path : List.copyOf(chosen)) {
            discovery.probe(
                    path, engine.settings.seconds(Setting.ROUTER_PING_TIMEOUT), failure -> onProbed(failure, atStart));
        }
    }

    private void onProbed(@Nullable LnetException failure, long atStart) {
        sawSilence |= failure != null && NO_ANSWER.contains(failure.reason());
        unanswered--;
        pinging = unanswered > 0;
        hasHeard();
        if (!pinging && received == atStart) {
            due = engine.loop.now() + Math.min(retry, longestQuiet());
            retry = Math.min(2 * retry, longestQuiet());
            if (sawSilence && engine.settings.isOn(Setting.ROUTING)) {
                discovery.reportNet(net, false);
            }
        }
    }
}
