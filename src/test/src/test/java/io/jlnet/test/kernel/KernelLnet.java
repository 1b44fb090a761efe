package io.jlnet.test.kernel;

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

    private final Guest guest;
    private final Path folder;

    KernelLnet(Guest guest, String version) {
        this(guest, version, "");
    }

    KernelLnet(Guest guest, String version, String lnetParameters) {
        this.guest = guest;
        folder = Path.of(System.getenv(VARIABLE), version).toAbsolutePath();
        // lnetctl calls a routing script after adding a tcp net, which one address does not need.
        sh("""
                ln -sf /bin/true /usr/sbin/ksocklnd-config
                modprobe -a sunrpc rdma_cm
                insmod libcfs.ko; insmod lnet.ko %s; insmod ko2iblnd.ko; insmod ksocklnd.ko
                """.formatted(lnetParameters)).ok();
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

    /** Starts a new incarnation with selftest, and adds a net with these arguments of {@code net add}. */
    void start(String netArguments) {
        sh("lnetctl lnet configure\nlnetctl net add " + netArguments + "\ninsmod lnet_selftest.ko")
                .ok();
    }

    /**
     * Drops queue pairs first: 2.15 can crash if it is unconfigured while it still destroys one. That goes on, in its
     * thread for connections, after the id has left the list.
     */
    void stop() {
        sh("""
                [ ! -d /sys/module/lnet_selftest ] || rmmod lnet_selftest
                lctl --version | grep -qF ' 2.15.' && for try in $(seq 300); do
                    connd=$(grep -ls kiblnd_connd /proc/[0-9]*/comm) || break
                    rdma resource show cm_id | grep ko2iblnd | grep -qv LISTEN ||
                        ! grep -q '^State:.S' ${connd%comm}status || grep -q destroy ${connd%comm}stack || break
                    for net in $(lctl list_nids | grep -o 'o2ib.*'); do lctl --net $net disconnect || true; done
                    sleep 0.3
                done
                if lnetctl net show >/dev/null 2>&1; then lnetctl lnet unconfigure; fi
                """).ok();
    }

    @Override
    public void close() {
        stop();
        sh("rmmod ko2iblnd ksocklnd lnet libcfs").ok();
    }
}
