package io.jlnet.cli.internal.node;

import io.jlnet.cli.internal.log.LogSetup;
import io.jlnet.cli.internal.metrics.MetricsServer;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.Commands;
import io.jlnet.internal.ops.control.ControlServer;
import io.jlnet.internal.ops.control.NodeOwner;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node that runs as a process of its own, with its control socket. */
public final class StandaloneNode implements NodeOwner, AutoCloseable {
    private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** A node whose heap stays full may lack the memory to close. */
    private static final long CLOSING_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** Not static: the logging back end is chosen just before a node is made. */
    private final Logger log = LoggerFactory.getLogger(StandaloneNode.class);

    private final NodeOptions options;
    private final ManagedNode node;
    private final Commands commands;
    private final Thread owner = Thread.currentThread();
    private volatile boolean ended;
    private @Nullable ControlServer server;
    private @Nullable MetricsServer metrics;
    private @Nullable AccessRecord record;
    private @Nullable DriverSettings recorded;

    StandaloneNode(NodeOptions options) throws LnetException {
        this.options = options;
        this.node = options.start();
        this.commands = new Commands(node, this);
        LinuxHost host = new LinuxHost();
        if (host.mayChangeRoutes()) {
            node.rails().routeWith(new SourceRoutes(host));
        }
    }

    /** Runs a node until it is unconfigured, the process is told to end, or this thread is interrupted. */
    public static Reply serve(Path socket, boolean isDefault, Request request, PrintWriter log) throws LnetException {
        Map<String, String> arguments = new LinkedHashMap<>(request.arguments());
        String metricsAddress = arguments.remove("metrics");
        Request first = new Request("lnet configure", arguments);
        NodeOptions options = new NodeOptions(first, Map.of());
        LogSetup.logTo(line -> {
            log.println(line);
            log.flush();
        });
        try (StandaloneNode node = new StandaloneNode(options)) {
            if (metricsAddress != null) {
                node.metrics = MetricsServer.open(node.node, metricsAddress);
            }
            Reply reply = node.begin(first);
            if (!reply.errors().isEmpty()) {
                return reply;
            }
            reply.warnings().forEach(warning -> node.log.warn("{}", warning));
            try {
                node.listen(socket);
            } catch (LnetException e) {
                int port = node.node.driverSettings().port();
                if (!isDefault || port < 0 || e.reason() != Reason.PORT_IN_USE) {
                    throw e;
                }
                node.listen(LocalNodes.beside(socket, port));
            }
            node.awaitEnd();
            return Reply.DONE;
        }
    }

    /** Runs a {@code --dry-run} command on a temporary node, started as a real one would be. */
    public static Reply dryRun(Request request) throws LnetException {
        try (StandaloneNode node = new StandaloneNode(new NodeOptions(request, Map.of()))) {
            return node.begin(request);
        }
    }

    /** Runs the command that the node was made for. */
    Reply begin(Request first) throws LnetException {
        List<String> warnings = new ArrayList<>(options.loadModuleOptions(node));
        boolean picks = node.driverSettings().port() == 0;
        Reply reply = commands.execute(first);
        if (picks && reply.errors().isEmpty() && first.command().equals("lnet configure")) {
            if (node.driverSettings().port() == 0) {
                // No net has picked it yet.
                node.setDriverSettings(
                        node.driverSettings().withPort(node.host().freePort()));
            }
            log.info("The node's port is {}", node.driverSettings().port());
            reply = Reply.of(Tree.of("port", node.driverSettings().port())).withWarnings(reply.warnings());
        }
        warnings.addAll(reply.warnings());
        return reply.withWarnings(warnings.stream().distinct().toList());
    }

    synchronized void listen(Path socket) throws LnetException {
        server = ControlServer.open(commands, socket);
        server.list();
        record = new AccessRecord(socket);
        onConfigLoaded();
        log.info("Node {} serves {}", ProcessHandle.current().pid(), socket);
    }

    /** Call it on the thread that made the node. Throws if the node has failed. */
    void awaitEnd() throws LnetException {
        Thread onSignal = new Thread(this::close, "jlnet-shutdown");
        Runtime.getRuntime().addShutdownHook(onSignal);
        CompletableFuture<Void> closed = node.whenClosed();
        // Nothing here allocates, so that a full heap cannot end the wait.
        while (!ended && node.failure() == null && !owner.isInterrupted()) {
            LockSupport.parkNanos(WATCH_NANOS);
        }
        Throwable failure = node.failure();
        if (failure != null) {
            for (long waited = 0; !closed.isDone(); waited += WATCH_NANOS) {
                if (waited >= CLOSING_NANOS) {
                    HaltOnFailure.now(failure);
                }
                HeapReserve.pause(WATCH_NANOS);
            }
        } else if (Thread.interrupted()) {
            close();
            owner.interrupt();
        }
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException e) {
            log.debug("The process is ending on a signal");
        }
        if (failure != null) {
            throw ManagedNode.failedWith(failure);
        }
    }

    @Override
    public void configure(Request request) throws LnetException {
        options.requireSame(request, node.driverSettings());
    }

    @Override
    public synchronized void onConfigLoaded() throws LnetException {
        DriverSettings settings = node.driverSettings();
        if (record != null && !ended && !settings.equals(recorded)) {
            record.write(settings);
            recorded = settings;
        }
    }

    @Override
    public synchronized void unconfigure() throws LnetException {
        try {
            if (record != null && !ended) {
                record.remove();
            }
        } finally {
            end();
        }
    }

    private synchronized void end() {
        if (ended) {
            return;
        }
        // The socket goes last, so that the next node never finds this one's NIDs and ports taken.
        try (node) {
            if (metrics != null) {
                metrics.close();
            }
            commands.close();
        } finally {
            if (server != null) {
                server.stopListening();
                log.info("The node has closed");
            }
            ended = true;
            LockSupport.unpark(owner);
        }
    }

    @Override
    public void close() {
        ControlServer closing;
        synchronized (this) {
            end();
            closing = server;
        }
        if (closing != null) {
            closing.close();
        }
    }
}
