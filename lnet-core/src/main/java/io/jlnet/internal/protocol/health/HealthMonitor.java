package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.Paths;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.routing.Gateway;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Monitors each peer that has several paths, and checks each gateway and routed net. Runs on the loop. */
public final class HealthMonitor implements Paths.Observer {
    private final Engine engine;
    private final Discovery discovery;
    private final HoldKeepalives keepalives;
    private final Recovery recovery;
    private final InterfaceRecovery interfaceRecovery;
    private final NetChecks nets;
    private final Map<Peer, PeerMonitor> monitors = new HashMap<>();
    private final Map<Gateway, GatewayCheck> checks = new HashMap<>();

    public HealthMonitor(Engine engine, Discovery discovery) {
        this.engine = engine;
        this.discovery = discovery;
        this.keepalives = new HoldKeepalives(engine, discovery);
        this.recovery = new Recovery(engine, discovery);
        this.interfaceRecovery = new InterfaceRecovery(engine);
        this.nets = new NetChecks(engine, discovery);
    }

    public void onRoutingSwitched() {
        nets.review();
    }

    public void onInterfaceHealthSet() {
        interfaceRecovery.wake();
    }

    /** Begins to check a gateway, or checks it again at once. */
    public void check(Gateway gateway) {
        checks.computeIfAbsent(gateway, added -> new GatewayCheck(engine, discovery, added, () -> checks.remove(added)))
                .checkSoon();
    }

    @Override
    public void onUse(Peer peer) {
        PeerMonitor monitor = monitors.get(peer);
        if (monitor != null) {
            monitor.wake();
        }
        if (peer.isGateway) {
            forChecksOf(peer, GatewayCheck::wake);
        }
    }

    @Override
    public void onChange(Peer peer) {
        if (PeerMonitor.isNeeded(engine, peer)) {
            monitors.computeIfAbsent(peer, added -> new PeerMonitor(engine, discovery, added))
                    .onChange();
        } else if (monitors.containsKey(peer)) {
            monitors.remove(peer).stop();
        }
        recovery.review(peer);
        peer.isGateway = !engine.paths.routes.gatewaysOf(peer).isEmpty();
        forChecksOf(peer, GatewayCheck::onChange);
    }

    @Override
    public void onHold(Path path) {
        keepalives.add(path);
    }

    private void forChecksOf(Peer peer, Consumer<GatewayCheck> action) {
        for (Gateway gateway : engine.paths.routes.gatewaysOf(peer)) {
            GatewayCheck check = checks.get(gateway);
            if (check != null) {
                action.accept(check);
            }
        }
    }
}
