package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Eventually;
import io.jlnet.test.guest.Guest;
import io.jlnet.test.guest.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One version of kernel LNet, loaded in a guest until it is closed. */
final class KernelLnet implements AutoCloseable {
    static final String VARIABLE = "JLNET_KERNEL_PEERS";

    /**
     * Drops queue pairs: 2.15 can crash if it loses a net while it still destroys one. That goes on, in its thread for
     * connections, after the id has left the list.
     */
    private static final String DISCONNECT = """
            for try in $(seq 300); do
                connd=$(grep -ls kiblnd_connd /proc/[0-9]*/comm) || break
                rdma resource show cm_id | grep ko2iblnd | grep -qv LISTEN ||
                    ! grep -q '^State:.S' ${connd%comm}status || grep -q destroy ${connd%comm}stack || break
                for net in $(lctl list_nids | grep -o 'o2ib.*'); do lctl --net $net disconnect || true; done
                sleep 0.3
            done
            """;

    private final Guest guest;
    private final Path folder;
    private final boolean is215;

    KernelLnet(Guest guest, String version) {
        this(guest, version, "");
    }

    KernelLnet(Guest guest, String version, String lnetParameters) {
        this.guest = guest;
        folder = folderOf(version);
        // lnetctl calls a routing script after adding a tcp net, which one address does not need.
        is215 = sh("""
                ln -sf /bin/true /usr/sbin/ksocklnd-config
                modprobe -a sunrpc rdma_cm
                insmod libcfs.ko; insmod lnet.ko %s; insmod ko2iblnd.ko; insmod ksocklnd.ko
                lctl --version
                """.formatted(lnetParameters)).ok().contains(" 2.15.");
    }

    static Path folderOf(String version) {
        return Path.of(System.getenv(VARIABLE), version).toAbsolutePath();
    }

    static List<String> versions() throws IOException {
        try (Stream<Path> entries = Files.list(Path.of(System.getenv(VARIABLE)))) {
            return entries.filter(Files::isDirectory)
                    .map(entry -> entry.getFileName().toString())
                    .sorted()
                    .toList();
        }
    }

    /** Runs a script that finds this version's tools. */
    Outcome sh(String script) {
        Outcome outcome = guest.sh("cd " + Guest.quote(folder) + "\nPATH=$PWD:$PATH\n" + script);
        // Versions differ in how far they indent a list's items.
        return new Outcome(outcome.status(), outcome.out().replaceAll("- +", "- "), outcome.err());
    }

    /**
     * Runs a command that may have to dial. The o2ib driver of 2.15 gives no deadline to a message that waits for a
     * connection, and drops it if its periodic check falls within the handshake. So that one gets three tries.
     */
    Outcome dial(String command) {
        Outcome outcome = sh(command);
        for (int tries = 1; tries < 3 && outcome.status() != 0 && is215 && command.contains("@o2ib"); tries++) {
            // It would go on dialling a peer that is not in full health.
            outcome = sh("lnetctl peer set --all --health 1000\n" + command);
        }
        return outcome;
    }

    void ping(String nid) {
        assertThat(dial("lnetctl ping --timeout 15 " + nid).ok()).contains("- nid: " + nid);
    }

    /** Starts a new incarnation with selftest, and adds a net with these arguments of {@code net add}. */
    void start(String netArguments) {
        sh("lnetctl lnet configure\nlnetctl net add " + netArguments + "\ninsmod lnet_selftest.ko")
                .ok();
    }

    void startWithoutNets() {
        sh("lnetctl lnet configure\ninsmod lnet_selftest.ko").ok();
    }

    void addNet(String netArguments) {
        sh("lnetctl net add " + netArguments).ok();
    }

    void deleteNet(String net) {
        sh((is215 && net.startsWith("o2ib") ? DISCONNECT : "") + "lnetctl net del --net " + net)
                .ok();
    }

    /** Loads the driver of a type of net, which must have no net, with other parameters. */
    void reloadDriver(String net, String parameters) {
        sh("rmmod %1$s; insmod %1$s.ko %2$s".formatted(driverOf(net), parameters))
                .ok();
    }

    static String driverOf(String net) {
        return net.equals("tcp") ? "ksocklnd" : "ko2iblnd";
    }

    /** Waits until the driver has let go of its last connection. */
    void awaitNoConnections(String net) {
        String listing = net.equals("tcp")
                ? "lctl --net tcp conn_list | grep @tcp"
                : "rdma resource show cm_id | grep ko2iblnd | grep -v LISTEN";
        Eventually.holds(() -> assertThat(sh(listing + " || true").ok()).isEmpty());
    }

    /** Returns the cookies of its accepted sockets and the numbers of its queue pairs, which a reconnect changes. */
    List<String> connectionIds() {
        return sh("""
                ss -Htne state established sport = :988 | grep -o 'sk:[0-9a-f]*' || true
                rdma resource show cm_id | grep ko2iblnd | grep -o 'lqpn [0-9]*' || true
                """).ok().lines().toList();
    }

    void clearLog() {
        sh("dmesg --clear").ok();
    }

    /** Returns LNet's lines in the kernel's log since {@link #clearLog}. */
    List<String> log() {
        return sh("dmesg").ok().lines().filter(line -> line.contains("LNet")).toList();
    }

    void stop() {
        sh(stopScript()).ok();
    }

    private String stopScript() {
        return "[ ! -d /sys/module/lnet_selftest ] || rmmod lnet_selftest\n" + (is215 ? DISCONNECT : "")
                + "if lnetctl net show >/dev/null 2>&1; then lnetctl lnet unconfigure; fi\n";
    }

    @Override
    public void close() {
        sh(stopScript() + "rmmod ko2iblnd ksocklnd lnet libcfs").ok();
    }
}
