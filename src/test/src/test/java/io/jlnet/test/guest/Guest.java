package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** One guest. Tests use its first rail; the second carries the harness's own talk with the {@link Agent}. */
public final class Guest {
    private static final Pattern KERNEL_TROUBLE = Pattern.compile("LBUG|ASSERTION|BUG:|Oops|Kernel panic");

    private final Bed bed;
    private final int number;
    private Agent agent;
    private boolean cut;
    private int consoleSeen;

    Guest(Bed bed, int number) {
        this.bed = bed;
        this.number = number;
    }

    public int number() {
        return number;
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
    }

    Path console() {
        return bed.sharedFile(number + "/console");
    }

    void reset(boolean testFailed) {
        if (cut) {
            mend();
        }
        String console = Bed.read(console());
        String fresh = console.substring(consoleSeen);
        consoleSeen = console.length();
        if (testFailed) {
            System.err.printf("Console of guest %d:%n%s%n", number, fresh);
        }
        if (testFailed && sh("true").status() != 0) {
            // A crash is this test's failure, and should not be that of all the rest.
            stopAgent();
            agent = null;
            consoleSeen = 0;
            boot();
        } else if (agent != null) {
            agent.reset(testFailed);
        }
        assertThat(fresh).doesNotContainPattern(KERNEL_TROUBLE);
    }

    void stopAgent() {
        if (agent != null) {
            agent.close();
        }
    }
}
