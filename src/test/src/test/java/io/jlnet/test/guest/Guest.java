package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One guest. Tests use its first rail; the second carries the harness's own talk with the {@link Agent}. */
public final class Guest {
    /**
     * Waits until no task is blocked, or for longer than the kernel takes to call one hung. The timer of Lustre's
     * selftest always sleeps that way.
     */
    private static final String SETTLE = """
            read -r limit </proc/sys/kernel/hung_task_timeout_secs
            while ((SECONDS < limit + 10)) && grep -hs ') D ' /proc/[0-9]*/task/*/stat | grep -qv st_timer; do
                sleep 0.2
            done
            """;

    private final Bed bed;
    private final int number;
    private Agent agent;
    private boolean cut;
    private KernelLog log;
    private Path process;
    private int boots;

    Guest(Bed bed, int number) {
        this.bed = bed;
        this.number = number;
    }

    public int number() {
        return number;
    }

    /** Returns how often it has booted. */
    public int boots() {
        return boots;
    }

    /** Returns the guest's NID on the first rail. */
    public String nid(String net) {
        return "10.77.0." + number + "@" + net;
    }

    /** Gives the first rail a second address, and returns its NID. */
    public String secondNid(String net) {
        sh("ip addr replace 10.77.0.1" + number + "/24 dev eth0").ok();
        return "10.77.0.1" + number + "@" + net;
    }

    /** Runs a shell script as root, up to its first failure. */
    public Outcome sh(String script) {
        return bed.run("exec", "" + number, "set -e\n" + script);
    }

    /** Runs the checkout's {@code ./jlnetctl}, at the price of a JVM start under emulation. */
    public Outcome jlnetctl(String arguments) {
        return sh("JAVA_HOME=%s %s %s"
                .formatted(quote(System.getProperty("java.home")), quote(Bed.CHECKOUT.resolve("jlnetctl")), arguments));
    }

    /** Returns the guest's long-lived JVM. */
    public Agent agent() {
        if (agent == null) {
            agent = new Agent(bed, this, Agent.User.ROOT);
        }
        return agent;
    }

    /** Kills the guest's JVM with no warning to its peers. The next call of {@link #agent} starts another. */
    public void killAgent() {
        sh("kill -KILL " + agent.pid()).ok();
        stopAgent();
    }

    /** Silently drops all traffic of the first rail. */
    public void cut() {
        bed.run("cut", "" + number, "0").ok();
        cut = true;
    }

    public void mend() {
        bed.run("mend", "" + number, "0").ok();
        cut = false;
    }

    /** Sets the MTU of the switch port that the first rail hangs off; 9000 is the guests' own. */
    public void setSwitchMtu(int mtu) {
        bed.run("host", "ip", "link", "set", "g" + number + "e0", "mtu", "" + mtu)
                .ok();
    }

    /** Returns the connected queue pairs of jlnet and the kernel alike. */
    public List<QueuePairRow> queuePairs() {
        return QueuePairRow.parse(sh("rdma resource show qp").ok());
    }

    /** Returns the shell words that run a class of these tests in a guest. */
    public static String java(Class<?> main) {
        return String.join(
                " ",
                quote(Path.of(System.getProperty("java.home"), "bin", "java")),
                "--enable-native-access=ALL-UNNAMED $JLNET_JAVA_OPTS -cp",
                quote(System.getProperty("java.class.path")),
                main.getName());
    }

    public static String quote(Object word) {
        return "'" + word.toString().replace("'", "'\\''") + "'";
    }

    void boot() {
        bed.run("up", "" + number).ok();
        boots++;
        log = new KernelLog(console());
        process = Path.of("/proc", Bed.read(bed.sharedFile(number + "/pid")).strip());
    }

    /** QEMU ends when its kernel panics. */
    boolean isRunning() {
        return Files.exists(process.resolve("exe"));
    }

    private Path console() {
        return bed.sharedFile(number + "/console");
    }

    /** Ends what a test has left running, which closes its connections. */
    void stopNode(boolean testFailed) {
        if (cut) {
            mend();
        }
        if (agent != null && isRunning()) {
            try {
                agent.reset(testFailed);
            } finally {
                if (!agent.isConnected()) {
                    stopAgent();
                }
            }
        }
    }

    /**
     * Fails if the kernel has reported a fault since the last check. The guest is then booted again: the next test
     * needs a sound kernel, and many warnings are given only once.
     */
    void checkKernel(boolean testFailed) {
        // A failed test may have been unable to unload kernel LNet.
        boolean usable =
                sh(SETTLE + (testFailed ? "[ ! -d /sys/module/libcfs ]" : "")).status() == 0;
        String fresh = log.readOn();
        List<String> trouble = KernelLog.troubleIn(fresh);
        if (testFailed || !usable || !trouble.isEmpty()) {
            System.err.printf("Console of guest %d:%n%s%n", number, fresh);
        }
        if (!usable || !trouble.isEmpty()) {
            retire();
            boot();
        }
        assertThat(trouble).as("faults in the kernel log of guest %d", number).isEmpty();
        assertThat(usable || testFailed).as("guest %d still runs", number).isTrue();
    }

    /** Checks the kernel's log and boots it again, for a test that leaves it with modules that cannot be unloaded. */
    public void reboot() {
        checkKernel(false);
        retire();
        boot();
    }

    /** Ends the agent, and keeps the console of this boot. */
    void retire() {
        stopAgent();
        try {
            Files.writeString(bed.sharedFile("console-" + number + "-" + boots), Bed.read(console()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void stopAgent() {
        if (agent != null) {
            agent.close();
            agent = null;
        }
    }
}
