package io.jlnet.test.kernel;

import static io.jlnet.test.kernel.Figures.number;
import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Node;
import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
import io.jlnet.test.guest.Outcome;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A router joins tcp on the second rail to o2ib on the first. */
@KernelTier
@ParameterizedClass(name = "{0}")
@MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
class KernelRoutingTest {
    /** The fewest that the kernel takes; its default is half of a guest's memory. */
    private static final String FEW_BUFFERS = "large_router_buffers=256 small_router_buffers=4096";
    /** 2.17 starts to forward only after the sum of these, and a net that is silent for as long is marked down. */
    private static final String HASTY = "alive_router_check_interval=2 router_ping_timeout=8";
    /** So that a route is up only once its gateway has answered, and goes down soon. */
    private static final String WARY = "check_routers_before_use=1 alive_router_check_interval=2";

    private static final String TCP_END = "--nid 10.77.1.254@tcp";
    private static final String RDMA_END = "--net o2ib --if eth0";
    private static final String TO_RDMA = "--net o2ib --gateway 10.77.1.2@tcp";
    private static final String TO_TCP = "--net tcp --gateway 10.77.0.2@o2ib";

    private final String version;

    KernelRoutingTest(String version) {
        this.version = version;
    }

    @Test
    void theKernelRoutesBetweenTwoJlnetNodes(Bed bed) {
        try (var router = new KernelLnet(bed.two(), version, FEW_BUFFERS + " " + HASTY);
                Agent onTcp = Agent.onHost(bed)) {
            router.start("--net o2ib --if eth0");
            router.sh("lnetctl net add --net tcp --if eth1; lnetctl set routing 1")
                    .ok();
            Agent onRdma = bed.one().agent();
            addRoute(onTcp.start(TCP_END), TO_RDMA);
            addRoute(onRdma.start(RDMA_END), TO_TCP);
            List<Supplier<Outcome>> routes =
                    List.of(() -> onTcp.cli("route show -v"), () -> onRdma.cli("route show -v"));
            awaitAll(routes, "state: up");

            Load.checkedBothWays(onTcp, "10.77.0.1@o2ib");
            Load.checkedBothWays(onRdma, "10.77.1.254@tcp");

            assertThat(number(router.sh("lnetctl stats show").ok(), "route_length: +"))
                    .isGreaterThan(8.0 * Node.MTU);
            // Either end may be a client, which the router knows by its plain NID.
            onTcp.call("stop").ok();
            addRoute(onTcp.startClient(TCP_END), TO_RDMA);
            awaitAll(routes, "state: up");
            Load.checkedBothWays(onTcp, "10.77.0.1@o2ib");
            onTcp.call("stop").ok();
            onRdma.call("stop").ok();
            addRoute(onTcp.start(TCP_END), TO_RDMA);
            addRoute(onRdma.startClient(RDMA_END), TO_TCP);
            awaitAll(routes, "state: up");
            Load.checkedBothWays(onRdma, "10.77.1.254@tcp");

            router.sh("lnetctl set routing 0").ok();
            awaitAll(routes, "state: down", "routing turned off");
            // 2.15 has hung in its shutdown while a node still checked on it.
            onTcp.call("stop").ok();
            onRdma.call("stop").ok();
        }
    }

    private static void addRoute(Agent jlnet, String route) {
        List.of(
                        "set check_routers_before_use 1",
                        "set alive_router_check_interval 2",
                        "route add " + route,
                        "selftest serve")
                .forEach(command -> jlnet.cli(command).ok());
    }

    /** The router shares guest 1 with the o2ib end, which saves a third guest. */
    @Test
    void jlnetRoutesBetweenTwoKernels(Bed bed) {
        try (var onRdma = new KernelLnet(bed.one(), version, WARY);
                var onTcp = new KernelLnet(bed.two(), version, WARY)) {
            String gateway = bed.one().secondNid("o2ib");
            Agent router = bed.one().agent().start("--nid " + gateway);
            router.cli("net add --net tcp --if eth1").ok();
            router.cli("set routing 1").ok();
            onRdma.start("--net o2ib --if eth0");
            onRdma.sh("lnetctl route add --net tcp --gateway " + gateway).ok();
            onTcp.start("--net tcp --if eth1");
            onTcp.sh("lnetctl route add --net o2ib --gateway 10.77.1.1@tcp").ok();
            List<Supplier<Outcome>> routes =
                    List.of(() -> onTcp.sh("lnetctl route show -v"), () -> onRdma.sh("lnetctl route show -v"));
            awaitAll(routes, "state: up");

            var lst = new Lst(onTcp, "10.77.1.2@tcp", "far", "10.77.0.1@o2ib");
            lst.addBothWays(List.of(
                    "--loop 1 --concurrency 2 brw read check=full size=1M",
                    "--loop 1 --concurrency 2 brw write check=full size=1M"));
            lst.runToItsEnd();
            lst.assertNoErrors();
            lst.end();

            assertThat(Long.parseLong(router.call("forwarded-bytes").ok())).isGreaterThan(8L * Node.MTU);
            routes.forEach(shown -> assertThat(shown.get().ok()).contains("state: up"));

            // The far kernel's pings and answers are lost, as behind a dead switch.
            router.cli("set alive_router_check_interval 2").ok();
            router.cli("fault drop add -s * -d * -o *@o2ib -r 1").ok();
            awaitAll(routes.subList(0, 1), "state: down");
            router.cli("set alive_router_check_interval 60").ok();
            router.cli("fault drop del --all").ok();
            awaitAll(routes, "state: up");
            router.cli("set routing 0").ok();
            awaitAll(routes, "state: down");
        }
    }

    private static void awaitAll(List<Supplier<Outcome>> routes, String... words) {
        routes.forEach(
                shown -> Eventually.holds(() -> assertThat(shown.get().ok()).contains(words)));
    }
}
