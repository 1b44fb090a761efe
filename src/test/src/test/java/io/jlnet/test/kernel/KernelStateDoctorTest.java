package io.jlnet.test.kernel;

import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
import io.jlnet.test.guest.Guest;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The doctor on a running kernel LNet, healthy and with faults. Each snapshot stays in the bed's folder, from where the
 * cli module's tests have theirs.
 */
@KernelTier
@TestMethodOrder(MethodOrderer.MethodName.class)
class KernelStateDoctorTest {
    private static final Pattern CAUSE = Pattern.compile("cause: (\\S+)");
    private static final String ABSENT = "10.77.1.8";

    private final SoftAssertions softly = new SoftAssertions();
    private Bed bed;
    private String version;
    private KernelLnet one;
    private KernelLnet two;

    @AfterEach
    void everyDiagnosisWasRight() {
        bed.both(guest -> guest.sh("rm -f /usr/sbin/{lnetctl,lctl}").ok());
        softly.assertAll();
    }

    private void load(String version, Bed bed, String optionsOfOne) {
        this.bed = bed;
        this.version = version;
        bed.both(guest -> {
            guest.sh("dmesg --clear; ln -sf %s/{lnetctl,lctl} /usr/sbin"
                            .formatted(Guest.quote(KernelLnet.folderOf(version))))
                    .ok();
            if (guest == bed.one()) {
                one = new KernelLnet(guest, version, optionsOfOne);
                guest.agent();
            } else {
                two = new KernelLnet(guest, version);
                guest.agent();
            }
        });
        // 2.17 begins to forward only after the time for which a router's net may be silent.
        allowSilence(1);
        one.sh("lnetctl lnet configure; lnetctl set routing 1").ok();
        await(one, "grep -q 'Routing enabled' routes");
        allowSilence(3600);
    }

    private void allowSilence(int seconds) {
        one.sh("cd /sys/module/lnet/parameters; echo %d | tee router_ping_timeout alive_router_check_interval"
                        .formatted(seconds))
                .ok();
    }

    private List<String> causes(Guest guest, String name) {
        Path file = bed.sharedFile("state-" + version + "-" + name + ".json");
        String report =
                guest.agent().cli("doctor --socket /run/none --save " + file).out();
        softly.assertThat(report).as(name).contains("summary: ");
        return CAUSE.matcher(report).results().map(found -> found.group(1)).toList();
    }

    private void finds(String name, String... causes) {
        softly.assertThat(causes(bed.one(), name)).as(name).containsExactlyInAnyOrder(causes);
    }

    private static void await(KernelLnet kernel, String condition) {
        kernel.sh("cd /sys/kernel/debug/lnet; until " + condition + "; do ((SECONDS < 120)); sleep 0.5; done")
                .ok();
    }

    /** Guest 1 routes between guest 2 and jlnet on this machine, and serves a file system if the version can. */
    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void aHealthyRouterServerAndClientHaveNoFinding(String version, Bed bed) {
        load(version, bed, "");
        one.sh("lnetctl net add --net o2ib --if eth0; lnetctl net add --net tcp --if eth1")
                .ok();
        two.start("--net o2ib --if eth0");
        two.ping("10.77.0.1@o2ib");
        try (Agent far = Agent.onHost(bed)) {
            far.start("--nid 10.77.1.254@tcp");
            far.cli("route add --net o2ib --gateway 10.77.1.1@tcp").ok();
            two.sh("lnetctl route add --net tcp --hop 1 --gateway 10.77.0.1@o2ib")
                    .ok();
            await(two, "grep -q ' up ' routes");
            Eventually.holds(() -> far.cli("ping 10.77.0.2@o2ib").ok());
            Load.checkedBothWays(far, "10.77.0.2@o2ib");
            var fileSystem = new LustreFileSystem(bed, one, two);
            boolean mounted = LustreFileSystem.canBeServedBy(version);
            if (mounted) {
                fileSystem.mount("10.77.0.1@o2ib");
                two.sh("""
                        dd if=/dev/zero of=%1$s/file bs=1M count=12 conv=fsync status=none
                        dd if=%1$s/file of=/dev/null bs=4M iflag=direct status=none
                        """.formatted(LustreFileSystem.MOUNT_POINT)).ok();
            }
            finds("healthy-router");
            softly.assertThat(causes(bed.two(), "healthy-client")).isEmpty();
            if (mounted) {
                fileSystem.unmount();
            }
            two.close();
            one.close();
        }
    }

    /** One test, since loading and unloading cost more than a fault. */
    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void eachFaultIsNamedUntilItHasGone(String version, Bed bed) {
        load(version, bed, "tiny_router_buffers=4 accept_port=989");
        // Pings and the shutdown are meant to block here.
        String limit = one.sh("sysctl -n kernel.hung_task_timeout_secs").ok().strip();
        bed.both(guest -> guest.sh("sysctl kernel.hung_task_timeout_secs=300").ok());
        two.sh("lnetctl lnet configure; lnetctl net add --net tcp --if eth1").ok();
        takenPorts();
        refusals();
        routes();
        interfacesAndHealth();
        creditsAndBuffers();
        silentNet();
        busyAndWaiting();
        two.close();
        one.close();
        bed.both(guest ->
                guest.sh("sysctl kernel.hung_task_timeout_secs=" + limit).ok());
    }

    private void takenPorts() {
        String listener = one.sh("busybox nc -l -p 989 </dev/null >/dev/null 2>&1 & echo $!")
                .ok()
                .strip();
        await(one, "ss -Hltn sport = :989 | grep -q .");
        one.sh("lnetctl net add --net tcp --if eth1").failed();
        finds("tcp-port-taken", "port-in-use");
        one.sh("kill " + listener).ok();
        one.addNet("--net tcp --if eth1");

        Agent jlnet = bed.one().agent().start("--net o2ib7 --if eth0");
        one.sh("lnetctl net add --net o2ib --if eth0").failed();
        finds("rdma-port-taken", "port-in-use");
        jlnet.call("stop").ok();
        one.addNet("--net o2ib --if eth0 --peer-credits 8");
    }

    private void refusals() {
        one.sh("lnetctl ping 10.77.1.2@tcp").failed();
        finds("port-differs", "port-differs");
        one.sh("lnetctl peer del --prim_nid 10.77.1.2@tcp; lctl set_param printk=+neterror")
                .ok();
        one.sh("lnetctl ping 10.77.0.2@o2ib").failed();
        // 2.17 counts the refusal against its own interface too, for a few seconds.
        one.sh("lnetctl net set --all --health 1000").ok();
        finds("not-listening", "not-listening");

        two.deleteNet("tcp");
        two.addNet("--net o2ib --if eth0 --peer-credits 16");
        two.ping("10.77.0.1@o2ib");
        one.sh("dmesg | grep 'queue depth too large'").ok();
        finds("history");
        one.sh("lctl set_param printk=-neterror").ok();
        one.ping("10.77.0.2@o2ib");
    }

    private void routes() {
        one.sh("lnetctl route add --net tcp5 --gateway 10.77.0.2@o2ib").ok();
        one.sh("lnetctl route add --net o2ib6 --gateway 10.77.0.9@o2ib").ok();
        await(one, "[ $(grep -c ' down ' routes) = 2 ] && grep -q 'down 10.77.0.9' routers");
        softly.assertThat(causes(bed.one(), "routes")).contains("gateway-down", "route-down");
        one.sh("""
                lnetctl route del --net tcp5 --gateway 10.77.0.2@o2ib
                lnetctl route del --net o2ib6 --gateway 10.77.0.9@o2ib
                lnetctl peer del --prim_nid 10.77.0.9@o2ib
                """).ok();
    }

    private void interfacesAndHealth() {
        one.sh("""
                ip link add odd0 type dummy; ip addr add 10.78.0.1/24 dev odd0; ip link set odd0 up
                lnetctl net add --net tcp3 --if odd0; ip link set odd0 down
                # Health then returns too slowly to be whole again when the doctor looks.
                lnetctl set health_sensitivity 1
                lnetctl net set --nid 10.77.0.1@o2ib --health 1
                lnetctl peer add --prim_nid 10.77.0.7@o2ib; lnetctl peer set --nid 10.77.0.7@o2ib --health 1
                """).ok();
        softly.assertThat(causes(bed.one(), "interfaces"))
                .contains("ni-down", "ni-recovering")
                .containsAnyOf("peer-down", "peer-recovering");
        one.sh("""
                lnetctl net del --net tcp3; ip link del odd0
                lnetctl peer del --prim_nid 10.77.0.7@o2ib
                lnetctl set health_sensitivity 100; lnetctl net set --all --health 1000
                """).ok();
    }

    /** The router holds what it forwards to an address that swallows its dial. */
    private void creditsAndBuffers() {
        String pings = "for n in $(seq %d); do lnetctl ping --timeout 40 " + ABSENT + "@tcp >/dev/null 2>&1 & done";
        two.sh("lnetctl route add --net tcp --gateway 10.77.0.1@o2ib").ok();
        await(two, "grep -q ' up ' routes");
        one.sh("ip neigh replace " + ABSENT + " lladdr 02:00:00:00:00:08 dev eth1")
                .ok();
        two.sh(pings.formatted(6)).ok();
        one.sh(pings.formatted(8)).ok();
        await(one, "awk '$3 < 0 {n++} END {exit !n}' buffers && awk '$8 < 0 {n++} END {exit !n}' peers");
        softly.assertThat(causes(bed.one(), "exhausted")).contains("credits-exhausted", "router-buffers-exhausted");
        one.sh("ip neigh del " + ABSENT + " dev eth1").ok();
        await(one, "awk '$3 < 0 {exit 1}' buffers && awk '$8 < 0 {exit 1}' peers");
        softly.assertThat(causes(bed.one(), "low-water"))
                .isNotEmpty()
                .doesNotContain("credits-exhausted", "router-buffers-exhausted");
        one.sh("lnetctl peer del --prim_nid " + ABSENT + "@tcp").ok();
        two.sh("lnetctl route del --net tcp --gateway 10.77.0.1@o2ib").ok();
    }

    private void silentNet() {
        allowSilence(1);
        await(one, "grep -q '@tcp *down' nis");
        softly.assertThat(causes(bed.one(), "silent-net")).contains("ni-down");
        allowSilence(3600);
    }

    private void busyAndWaiting() {
        one.sh("insmod lnet_selftest.ko").ok();
        one.sh("lnetctl lnet unconfigure").failed();
        softly.assertThat(causes(bed.one(), "busy")).contains("lnet-busy");
        one.sh("lnetctl lnet configure; rmmod lnet_selftest").ok();

        one.ping("10.77.0.2@o2ib");
        bed.one().cut();
        String pid = one.sh("lnetctl net del --net o2ib >/dev/null 2>&1 & echo $!")
                .ok()
                .strip();
        await(one, "grep -q lnet_shutdown /proc/" + pid + "/stack");
        softly.assertThat(causes(bed.one(), "shutdown")).contains("shutdown-waiting");
        bed.one().mend();
        await(one, "! grep -qs lnet_shutdown /proc/" + pid + "/stack");
    }
}
