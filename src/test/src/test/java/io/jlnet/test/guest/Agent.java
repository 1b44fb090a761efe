package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.inside.AgentMain;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The host's end of an {@link AgentMain}, which spares each command a JVM start under emulation. */
public final class Agent implements AutoCloseable {
    /** Whom the JVM runs as. */
    public enum User {
        /** Bound by the locked-memory limit like anyone else. It has none until a test sets one. */
        ROOT(7000, "setpriv --bounding-set=-ipc_lock"),
        /** With the locked-memory limit that users have by default. */
        NOBODY(7001, "prlimit --memlock=8388608 setpriv --reuid=65534 --regid=65534 --clear-groups");

        private final int port;
        private final String prefix;

        User(int port, String prefix) {
            this.port = port;
            this.prefix = prefix;
        }
    }

    private static final AtomicInteger STARTED = new AtomicInteger();

    private final Function<String, Outcome> shell;
    private final BooleanSupplier hostRuns;
    private final Path log;
    private final Process relay;
    private final DataOutputStream requests;
    private final DataInputStream replies;
    private final long pid;
    private int logSeen;
    private boolean closed;

    public Agent(Bed bed, Guest guest, User user) {
        this(bed, guest.number(), user, guest::sh, guest::isRunning);
    }

    /** Starts one on this machine, as 10.77.0.254 and 10.77.1.254. It has no RDMA, but needs no emulation. */
    public static Agent onHost(Bed bed) {
        return new Agent(bed, 254, User.ROOT, script -> bed.run("host", "sh", "-c", script), () -> true);
    }

    private Agent(Bed bed, int number, User user, Function<String, Outcome> shell, BooleanSupplier hostRuns) {
        this.shell = shell;
        this.hostRuns = hostRuns;
        String address = "10.77.1." + number;
        log = bed.sharedFile("agent-" + number + "-" + STARTED.incrementAndGet() + ".log");
        if (user != User.ROOT) {
            openClassPath(shell);
        }
        String command = String.join(" ", user.prefix, Guest.java(AgentMain.class), address, "" + user.port);
        pid = Long.parseLong(shell.apply("cd /; " + command + " >" + Guest.quote(log) + " 2>&1 & echo $!")
                .ok()
                .strip());
        Eventually.holds(() -> assertThat(log).content().contains(AgentMain.READY));
        try {
            // This JVM is outside the bed's network namespace.
            relay = bed.launcher("host", "busybox", "nc", address, "" + user.port)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        requests = new DataOutputStream(relay.getOutputStream());
        replies = new DataInputStream(relay.getInputStream());
    }

    /** A checkout and Maven's repository may lie in a private home. The change is to the guest's view alone. */
    private static void openClassPath(Function<String, Outcome> shell) {
        Set<String> folders = new HashSet<>();
        for (String entry : System.getProperty("java.class.path").split(":", -1)) {
            for (Path path = Path.of(entry).getParent(); path != null; path = path.getParent()) {
                folders.add(Guest.quote(path));
            }
        }
        shell.apply("find " + String.join(" ", folders) + " -maxdepth 0 ! -perm -o+x -exec chmod o+x {} +")
                .ok();
    }

    public long pid() {
        return pid;
    }

    /** Returns what the kernel has pinned for it. */
    public long pinnedKib() {
        return Long.parseLong(shell.apply("awk '/^VmPin/ {printf $2}' /proc/" + pid + "/status")
                .ok());
    }

    /** Runs a jlnetctl command inside the agent, on its own node or on the user's stand-alone one. */
    public Outcome cli(String arguments) {
        return call("cli " + arguments);
    }

    /** Starts the agent's node, adds a net with these arguments of {@code net add}, and offers the echo buffer. */
    public Agent start(String netArguments) {
        return start("start", netArguments);
    }

    /** As {@link #start(String)}, for a node that only dials. */
    public Agent startClient(String netArguments) {
        return start("start-client", netArguments);
    }

    private Agent start(String command, String netArguments) {
        call(command).ok();
        cli("net add " + netArguments).ok();
        call("offer").ok();
        return this;
    }

    /** Runs one of the commands of {@link AgentMain}. */
    public Outcome call(String command) {
        try {
            requests.writeUTF(command);
            requests.flush();
            // A guest that has crashed closes no connection.
            while (replies.available() == 0) {
                if (!isConnected() || Thread.currentThread().isInterrupted()) {
                    close();
                    throw new IOException("no answer to " + command);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            }
            return new Outcome(replies.readInt(), replies.readUTF(), replies.readUTF());
        } catch (IOException e) {
            throw new AssertionError("the agent is gone:\n" + Bed.read(log), e);
        }
    }

    boolean isConnected() {
        return !closed && relay.isAlive() && hostRuns.getAsBoolean();
    }

    void reset(boolean showLog) {
        Outcome stop = call("stop");
        String text = Bed.read(log);
        if (showLog) {
            System.err.printf("%s:%n%s%n", log.getFileName(), text.substring(logSeen));
        }
        logSeen = text.length();
        stop.ok();
    }

    /** The agent ends with its connection. */
    @Override
    public void close() {
        closed = true;
        relay.destroy();
    }
}
