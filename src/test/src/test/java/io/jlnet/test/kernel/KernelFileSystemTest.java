package io.jlnet.test.kernel;

import static io.jlnet.test.kernel.LustreFileSystem.MOUNT_POINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jlnet.lnet.Node;
import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
import io.jlnet.test.guest.ExtraNode;
import io.jlnet.test.guest.Guest;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A kernel client in guest 2 uses a Lustre server in guest 1. */
@KernelTier
class KernelFileSystemTest {
    private record Router(String rdmaNid, String tcpNid) {
        void startIn(Guest guest) {
            Agent agent = guest.agent().start("--nid " + rdmaNid);
            agent.cli("net add --nid " + tcpNid).ok();
            agent.cli("set routing 1").ok();
        }
    }

    private static final Router FIRST = new Router("10.77.0.11@o2ib", "10.77.1.1@tcp");
    private static final Router SECOND = new Router("10.77.0.2@o2ib", "10.77.1.12@tcp");
    private static final String SERVER = "10.77.0.1@o2ib";
    private static final int FILE_BYTES = 2 * Node.MTU;

    /** Writes files of random bytes and reads each back, past the client's cache, until it is told to stop. */
    private static final String WRITER = """
            mkdir /run/files; cd /run/files; : >checked
            (
                trap 'echo $? >status' EXIT
                for file in $(seq 200); do
                    head -c %1$d /dev/urandom >$file
                    dd if=$file of=%2$s/$file bs=%1$d oflag=direct status=none
                    dd if=%2$s/$file bs=%1$d iflag=direct status=none | cmp - $file
                    echo $file >>checked
                    [ ! -e stop ] || break
                    sleep ${pause:-0}
                done
            ) >errors 2>&1 &
            """.formatted(FILE_BYTES, MOUNT_POINT);

    private KernelLnet server;
    private KernelLnet client;

    /**
     * The client is on tcp and the server on o2ib. Each guest also holds a jlnet router, which saves two more guests.
     * One test, since a mount costs more than all that follows.
     */
    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void checkedDataSurvivesAPausedRouterAndTheDeathOfOneOfTwo(String version, Bed bed) {
        assumeTrue(LustreFileSystem.canBeServedBy(version), version + " has no server modules (osd_wbcfs.ko)");
        Guest one = bed.one();
        Guest two = bed.two();
        server = new KernelLnet(one, version);
        client = new KernelLnet(two, version);
        server.sh("lnetctl lnet configure; lnetctl net add --net o2ib --if eth0")
                .ok();
        client.sh("lnetctl lnet configure; lnetctl net add --net tcp --if eth1").ok();
        one.secondNid("o2ib");
        two.sh("ip addr replace 10.77.1.12/24 dev eth1").ok();
        bed.both(guest -> (guest == one ? FIRST : SECOND).startIn(guest));
        Agent first = one.agent();
        addRoutes(FIRST);
        var fileSystem = new LustreFileSystem(bed, server, client);
        fileSystem.mount(SERVER);
        client.sh(WRITER).ok();
        awaitMoreFiles();

        awaitBulk(first);
        one.sh("kill -STOP %1$d; sleep 6; kill -CONT %1$d".formatted(first.pid()))
                .ok();
        awaitMoreFiles();

        addRoutes(SECOND);
        awaitBulk(first);
        awaitBulk(two.agent());
        two.killAgent();
        awaitMoreFiles();
        awaitBulk(first);

        stopAndCompareAllFiles();
        fileSystem.unmount();
        client.close();
        server.close();
        two.sh("ip addr del 10.77.1.12/24 dev eth1").ok();
    }

    /** The extra nodes are in guest 2, on the address of the Lustre client, which is here on both of the server's nets. */
    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void aMountedClientIsUndisturbedByExtraNodesOnItsAddress(String version, Bed bed) {
        assumeTrue(LustreFileSystem.canBeServedBy(version), version + " has no server modules (osd_wbcfs.ko)");
        Guest two = bed.two();
        server = new KernelLnet(bed.one(), version);
        client = new KernelLnet(two, version);
        bed.both(guest -> {
            if (guest == two) {
                two.agent();
            } else {
                server.start("--net o2ib --if eth0");
                server.addNet("--net tcp --if eth0");
            }
        });
        Agent jlnet = two.agent();

        // A client that has the plain NID leaves it to the kernel, with which it would otherwise fight.
        try (var early = ExtraNode.start(jlnet, two.nid("o2ib"))) {
            early.assertReaches(SERVER);
            client.start("--net o2ib --if eth0");
            early.assertKeptFrom(SERVER);
        }
        client.addNet("--net tcp --if eth0");

        var fileSystem = new LustreFileSystem(bed, server, client);
        fileSystem.mount(SERVER);
        fileSystem.lengthenTimeouts();
        // The pause leaves the guest's one CPU to the JVM.
        client.sh("pause=2\n" + WRITER).ok();
        awaitMoreFiles();
        String imports = fileSystem.imports();
        List<String> connections = server.connectionIds();

        for (String net : List.of("o2ib", "tcp")) {
            try (var store = ExtraNode.start(jlnet, "10.77.0.2:9001@" + net);
                    var caller = ExtraNode.start(jlnet, two.nid(net))) {
                server.clearLog();
                caller.assertReaches(store.nid());
                caller.assertTurnedAwayBy(bed.one().nid(net));
                store.assertTurnedAwayBy(bed.one().nid(net));
                assertThat(server.log()).isEmpty();
            }
        }

        // This one gets in through a free address, and its NID list begins with the Lustre client's NID.
        String free = two.secondNid("tcp");
        jlnet.startClient("--nid " + two.nid("o2ib"))
                .cli("net add --nid " + free)
                .ok();
        Load.checkedBothWays(jlnet, bed.one().nid("tcp"));
        assertThat(server.sh("lnetctl peer show --nid " + two.nid("o2ib")).ok())
                .contains(two.nid("tcp"))
                .doesNotContain(free);
        two.killAgent();
        awaitMoreFiles();

        stopAndCompareAllFiles();
        assertThat(fileSystem.imports()).contains("FULL").isEqualTo(imports);
        assertThat(server.connectionIds()).isNotEmpty().containsAll(connections);
        fileSystem.unmount();
        client.close();
        server.close();
    }

    private void addRoutes(Router router) {
        server.sh("lnetctl route add --net tcp --hop 1 --gateway " + router.rdmaNid())
                .ok();
        client.sh("lnetctl route add --net o2ib --hop 1 --gateway " + router.tcpNid())
                .ok();
        for (KernelLnet end : List.of(server, client)) {
            Eventually.holds(() -> assertThat(end.sh("lnetctl route show -v").ok())
                    .contains("state: up")
                    .doesNotContain("state: down"));
        }
    }

    /** Returns while the router is in the midst of the traffic. */
    private static void awaitBulk(Agent router) {
        long before = forwarded(router);
        Eventually.holds(() -> assertThat(forwarded(router)).isGreaterThan(before + Node.MTU));
    }

    private static long forwarded(Agent router) {
        return Long.parseLong(router.call("forwarded-bytes").ok());
    }

    /** Waits for the file under way, and for a whole one after it. */
    private void awaitMoreFiles() {
        client.sh("""
                cd /run/files; wanted=$(($(wc -l <checked) + 2))
                until [ -e status ] || ((SECONDS > 240)) || grep -qx $wanted checked; do sleep 1; done
                cat errors; grep -qx $wanted checked
                """).ok();
    }

    private void stopAndCompareAllFiles() {
        client.sh("""
                cd /run/files; : >stop
                until [ -s status ] || ((SECONDS > 240)); do sleep 1; done
                cat errors; grep -qx 0 status
                for file in $(<checked); do dd if=%s/$file bs=%d iflag=direct status=none | cmp - $file; done
                rm -r /run/files
                """.formatted(MOUNT_POINT, FILE_BYTES)).ok();
    }
}
