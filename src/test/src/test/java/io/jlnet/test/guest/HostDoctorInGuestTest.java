package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The faults of a host with Soft-RoCE, provoked for real and mended again. */
@GuestTier
class HostDoctorInGuestTest {
    private static void during(Guest guest, String damage, String repair, Runnable checks) {
        try {
            guest.sh(damage).ok();
            checks.run();
        } finally {
            guest.sh(repair).ok();
        }
    }

    /** The doctor and {@code net add} must agree. */
    private static void refused(Agent agent, String name, String cause, String detail) {
        assertThat(agent.cli("doctor --if " + name).out()).contains("cause: " + cause, detail);
        assertThat(agent.cli("net add --net o2ib --if " + name).failed()).contains("cause: " + cause, detail);
    }

    @Test
    void aHealthyGuestHasNoFinding(Bed bed) {
        Agent agent = bed.one().agent();
        assertThat(agent.cli("doctor --if eth0,eth1").ok())
                .contains(
                        "device: rxe0", "device: rxe1", "state: ACTIVE", "active_mtu: 4096", "RoCE v2", "no findings");
        agent.start("--net o2ib --if eth0");
        assertThat(agent.cli("doctor").ok()).contains("no findings");
        assertThat(agent.cli("doctor --if eth0 --net o2ib1 --socket /run/none").out())
                .contains("cause: port-in-use", "pid " + agent.pid());
    }

    @Test
    void whatKeepsAnInterfaceFromStarting(Bed bed) {
        Guest guest = bed.one();
        Agent agent = guest.agent();
        agent.call("start").ok();
        String dummy = "ip link add odd0 type dummy; ip addr add 10.78.9.1/24 dev odd0; ip link set odd0 up";
        during(guest, dummy, "ip link del odd0", () -> refused(agent, "odd0", "no-rdma-device", "eth0 (rxe0)"));
        during(
                guest,
                "mv /dev/infiniband /dev/away",
                "mv /dev/away /dev/infiniband",
                () -> refused(agent, "eth0", "no-device-node", "--device /dev/infiniband"));
        String guid = "/sys/class/infiniband/rxe0/node_guid";
        // Soft-RoCE cannot have this GUID, so only its file shows it.
        during(
                guest,
                "echo 0000:0000:0000:0000 >/run/guid; mount --bind /run/guid " + guid,
                "umount " + guid,
                () -> refused(agent, "eth0", "zero-node-guid", "rxe0"));
    }

    @Test
    void thePrintedCommandMakesAMissingDeviceNode(Bed bed) {
        Guest guest = bed.one();
        Agent agent = guest.agent();
        String mknod = "mknod -m 666 /dev/infiniband/uverbs0 c $(tr : ' ' </sys/class/infiniband_verbs/uverbs0/dev)";
        // Moved and not deleted, which a process that has it open would take for the device's removal.
        during(guest, "mv /dev/infiniband/uverbs0 /dev/away", "mv /dev/away /dev/infiniband/uverbs0", () -> {
            assertThat(agent.cli("doctor --if eth0").out()).contains("cause: no-device-node", mknod);
            guest.sh(mknod).ok();
            String stat = "stat -c '%F %t:%T %a' ";
            assertThat(guest.sh(stat + "/dev/infiniband/uverbs0").ok())
                    .isEqualTo(guest.sh(stat + "/dev/away").ok());
        });
    }

    /** ib_write_bw shows what the kernel allows, and the doctor must agree. */
    @Test
    void lowRdmaPortsNeedTheCapabilityOnTheHost(Bed bed) {
        Guest guest = bed.one();
        String sysctl = "/proc/sys/net/ipv4/ip_unprivileged_port_start";
        String doctor = Guest.java(io.jlnet.cli.Main.class) + " doctor --socket /run/none --if eth0 --net ";
        String incapable = "cd /; setpriv --bounding-set=-net_bind_service ";
        during(guest, "echo 0 >" + sysctl, "echo 1024 >" + sysctl, () -> {
            assertThat(guest.sh("timeout 5 ib_write_bw -R -p 987").status())
                    .as("root listens until the time-out")
                    .isEqualTo(124);
            for (String restricted : List.of(incapable, "cd /; unshare --map-root-user ")) {
                String listen = restricted + "timeout 60 ib_write_bw -R -p 987";
                assertThat(guest.sh(listen).err()).contains("rdma_bind_addr failed");
                assertThat(guest.sh(restricted + doctor + "o2ib").out())
                        .contains("cause: no-low-port", "user namespace");
            }
            assertThat(guest.sh(incapable + doctor + "tcp").ok()).contains("no findings");
        });
    }

    @Test
    void limitsAndRails(Bed bed) {
        Guest guest = bed.one();
        Agent agent = guest.agent();
        during(
                guest,
                "ip link add link eth0 name eth0.7 mtu 1500 type vlan id 7; ip addr add 10.77.0.77/24 dev eth0.7;"
                        + " ip link set eth0.7 up",
                "ip link del eth0.7",
                // The VLAN's link state and its GID come a moment after the command.
                () -> Eventually.holds(
                        () -> assertThat(agent.cli("doctor --if eth0.7").ok())
                                .contains("device: rxe0", "cause: mtu-inconsistent", "cause: rails-share-subnet")));
        String unprivileged = "cd /; prlimit --memlock=65536 setpriv --bounding-set=-all "
                + Guest.java(io.jlnet.cli.Main.class) + " doctor";
        during(
                guest,
                "mount -t tmpfs none /etc/libibverbs.d; chmod 0 /dev/infiniband/uverbs1",
                "umount /etc/libibverbs.d; chmod 666 /dev/infiniband/uverbs1",
                () -> assertThat(guest.sh(unprivileged).out())
                        .contains("cause: no-rdma-provider", "cause: device-node-denied", "cause: no-low-port")
                        .contains("cause: locked-memory-low", "64 KiB are allowed"));
    }
}
