package io.jlnet.test.sim;

import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.SinkProtection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One machine's place in the cluster and its tunables, which it keeps over restarts. */
record MachineConfig(
        String name,
        boolean isRouter,
        List<NetConfig> nets,
        List<Route> routes,
        Map<Setting, Integer> settings,
        Duration driverTimeout,
        long poolBytes,
        long pinnedBytes) {

    /** Its id stands for the one that a client draws at each start. */
    static final Nid CLIENT = Nid.parse("0.0.0.0:c000000000000@tcp");

    private static final List<List<String>> RAILS = List.of(
            List.of("tcp"),
            List.of("o2ib"),
            List.of("o2ib", "tcp"),
            List.of("tcp", "o2ib"),
            List.of("tcp", "tcp"),
            List.of("o2ib", "o2ib"),
            List.of("o2ib", "o2ib", "tcp"));

    /** Draws two or three machines on common nets, or such groups on either side of one or two routers. */
    static List<MachineConfig> drawCluster(SeededRandom random) {
        List<Net> near = drawRails(random, 1);
        List<MachineConfig> cluster = new ArrayList<>();
        if (random.oneIn(2)) {
            addEnds(random, cluster, random.between(2, 3), near, List.of(), 0);
            return cluster;
        }
        List<Net> far = drawRails(random, 5);
        int routers = random.between(1, 2);
        while (cluster.size() < routers) {
            List<Net> both = Stream.concat(near.stream(), far.stream()).toList();
            cluster.add(draw(random, cluster.size() + 1, true, both, List.of()));
        }
        addEnds(random, cluster, random.pick(1, 1, 2), near, far, routers);
        addEnds(random, cluster, 1, far, near, routers);
        return cluster;
    }

    /** Draws plain nodes, servers and clients on one or two hosts, or else a routed cluster with one client. */
    static List<MachineConfig> drawShared(SeededRandom random) {
        List<MachineConfig> cluster = new ArrayList<>();
        if (random.oneIn(5)) {
            cluster.addAll(drawCluster(random));
            cluster.add(cluster.remove(cluster.size() - 1).as("client", CLIENT));
            return cluster;
        }
        List<Net> rails = drawRails(random, 1);
        int hosts = random.between(1, 2);
        for (int i = 0, count = random.between(3, 5); i < count; i++) {
            MachineConfig plan = draw(random, 1 + i % hosts, false, rails, List.of());
            if (i < hosts && random.oneIn(2)) {
                cluster.add(plan);
            } else if (i == 0 || (i < count - 1 && random.oneIn(2))) {
                cluster.add(plan.as("server" + i, CLIENT.withPort(9000 + i / hosts)));
            } else {
                cluster.add(plan.as("client" + i, CLIENT));
            }
        }
        return cluster;
    }

    /** Returns the same with the port or client id of a NID. */
    MachineConfig as(String role, Nid model) {
        List<NetConfig> renamed = nets.stream()
                .map(net -> NetConfig.of(net.nid().withPortOf(model))
                        .withPeerCredits(net.peerCredits())
                        .withCredits(net.credits())
                        .withPeerBufferCredits(net.peerBufferCredits())
                        .withConnsPerPeer(net.connsPerPeer())
                        .withSinkProtection(net.sinkProtection()))
                .toList();
        return new MachineConfig(
                name + "." + role, isRouter, renamed, routes, settings, driverTimeout, poolBytes, pinnedBytes);
    }

    /** Describes machines with an interface on each of these nets, and no setting changed. */
    static List<MachineConfig> withDefaults(int count, List<String> rails) {
        List<MachineConfig> cluster = new ArrayList<>();
        for (int number = 1; number <= count; number++) {
            List<NetConfig> nets = new ArrayList<>();
            for (String net : rails) {
                nets.add(NetConfig.of(Nid.parse("10.0." + nets.size() + "." + number + "@" + net)));
            }
            cluster.add(new MachineConfig(
                    "node" + number, false, nets, List.of(), Map.of(), Duration.ofSeconds(50), 8 << 20, 1 << 28));
        }
        return cluster;
    }

    private static List<Net> drawRails(SeededRandom random, int number) {
        List<Net> rails = new ArrayList<>();
        boolean netEach = random.oneIn(2);
        for (String type : random.pick(RAILS)) {
            rails.add(Net.parse(type + (number + (netEach ? rails.size() : 0))));
        }
        return rails;
    }

    private static void addEnds(
            SeededRandom random, List<MachineConfig> cluster, int count, List<Net> own, List<Net> remote, int routers) {
        for (int i = 0; i < count; i++) {
            List<Route> routes = new ArrayList<>();
            for (MachineConfig router : cluster.subList(0, routers)) {
                Nid gateway = router.nids().stream()
                        .filter(nid -> nid.net().equals(own.get(0)))
                        .findFirst()
                        .orElseThrow();
                remote.stream()
                        .distinct()
                        .forEach(net -> routes.add(new Route(net, gateway, Route.UNKNOWN_HOPS, random.pick(0, 0, 1))));
            }
            cluster.add(draw(random, cluster.size() + 1, false, random.oneIn(5) ? own.subList(0, 1) : own, routes));
        }
    }

    private static MachineConfig draw(
            SeededRandom random, int number, boolean isRouter, List<Net> rails, List<Route> routes) {
        List<NetConfig> nets = new ArrayList<>();
        for (Net net : rails) {
            nets.add(NetConfig.of(Nid.parse("10.0." + nets.size() + "." + number + "@" + net))
                    .withPeerCredits(random.pick(1, 2, 4, 8, 8, 16))
                    .withCredits(random.pick(2, 8, 256, 256))
                    .withPeerBufferCredits(random.pick(0, 0, 1, 3))
                    .withConnsPerPeer(random.pick(1, 1, 1, 2))
                    .withSinkProtection(random.pick(List.of(
                            SinkProtection.AUTO,
                            SinkProtection.AUTO,
                            SinkProtection.REGISTRATION,
                            SinkProtection.NONE))));
        }
        Map<Setting, Integer> settings = drawSettings(random, isRouter);
        Duration timeout = Duration.ofSeconds(random.pick(2, 5, 5, 10, 50));
        long poolBytes = (long) random.pick(2, 3, 8) << 20;
        // Each RDMA interface pins the pool, and needs some room besides.
        long fewestPinned = rails.stream().filter(Net::isRdma).count() * (poolBytes + (6 << 20));
        return new MachineConfig(
                (isRouter ? "router" : "node") + number,
                isRouter,
                nets,
                routes,
                settings,
                timeout,
                poolBytes,
                Math.max(fewestPinned, random.pick(24, 32, 64) << 20));
    }

    private static Map<Setting, Integer> drawSettings(SeededRandom random, boolean isRouter) {
        Map<Setting, Integer> settings = new EnumMap<>(Setting.class);
        settings.put(Setting.RETRY_COUNT, random.pick(0, 2, 2, 5));
        settings.put(Setting.FAILOVER_MS, random.pick(0, 800, 2000, 2000));
        settings.put(Setting.HEALTH_SENSITIVITY, random.pick(0, 100, 100, 100, 1000));
        settings.put(Setting.ALIVE_ROUTER_CHECK_INTERVAL, random.pick(2, 10, 60));
        settings.put(Setting.ROUTER_PING_TIMEOUT, random.pick(1, 5));
        settings.put(Setting.TRANSACTION_TIMEOUT, random.pick(3, 10, 50));
        if (isRouter) {
            settings.put(Setting.TINY_BUFFERS, random.pick(1, 4, 512));
            settings.put(Setting.SMALL_BUFFERS, random.pick(1, 4, 64));
            settings.put(Setting.LARGE_BUFFERS, random.pick(1, 1, 2, 16));
            settings.put(Setting.ROUTING, 1);
        } else {
            settings.put(Setting.DISCOVERY, random.oneIn(10) ? 0 : 1);
        }
        return settings;
    }

    List<Nid> nids() {
        return nets.stream().map(NetConfig::nid).toList();
    }

    @Override
    public String toString() {
        String interfaces = nets.stream()
                .map(net -> net.nid() + " (credits " + net.peerCredits() + "/" + net.credits() + ", connections "
                        + net.connsPerPeer() + ")")
                .collect(Collectors.joining(", "));
        return name + ": " + interfaces + "; " + routes + "; " + settings + "; timeout " + driverTimeout;
    }
}
