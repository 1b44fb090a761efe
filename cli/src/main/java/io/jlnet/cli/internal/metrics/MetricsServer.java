package io.jlnet.cli.internal.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.metrics.Metrics;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.runner.Threads;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves a node's metrics over HTTP. Clients have threads of their own, and share one reading a second. */
public final class MetricsServer implements AutoCloseable {
    private static final long CACHE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** The JDK's server takes its limits from properties, and has hardly any by default. Times are in seconds. */
    private static final Map<String, String> LIMITS = Map.of(
            "jdk.httpserver.maxConnections", "64",
            "sun.net.httpserver.maxReqHeaderSize", "16384",
            "sun.net.httpserver.maxReqTime", "5",
            "sun.net.httpserver.maxRspTime", "10");

    private final ManagedNode node;
    private final HttpServer http;
    private final ExecutorService clients = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "jlnet-metrics");
        thread.setDaemon(true);
        return thread;
    });
    private byte @Nullable [] page;
    private long readAt;

    private MetricsServer(ManagedNode node, HttpServer http) {
        this.node = node;
        this.http = http;
    }

    public static MetricsServer open(ManagedNode node, String address) throws LnetException {
        MetricsServer server = new MetricsServer(node, bind(address));
        server.http.setExecutor(server.clients);
        server.http.createContext("/", server::answer);
        // The JDK's accepting thread joins the group of whoever starts it.
        Thread starter = new Thread(new RestartingGroup(), server.http::start, "jlnet-metrics");
        starter.start();
        Threads.join(starter);
        return server;
    }

    /** Restarts the accepting thread's work after an OutOfMemoryError, which the JDK's server does not catch. */
    private static final class RestartingGroup extends ThreadGroup {
        RestartingGroup() {
            super("jlnet-metrics");
        }

        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            Runnable work = thread;
            Throwable last = thrown;
            // The pool replaces its own worker threads.
            while (last instanceof OutOfMemoryError && !thread.getName().equals(getName())) {
                try {
                    HeapReserve.pause(CACHE_NANOS);
                    work.run();
                    return;
                } catch (RuntimeException | Error e) {
                    last = e;
                }
            }
            super.uncaughtException(thread, last);
        }
    }

    private static HttpServer bind(String address) throws LnetException {
        LIMITS.forEach(System.getProperties()::putIfAbsent);
        InetSocketAddress local = ListenAddress.parse(address);
        try {
            return HttpServer.create(local, 0);
        } catch (IOException e) {
            String why = String.valueOf(e.getMessage());
            Reason reason = e instanceof BindException ? whyBindFailed(local) : Reason.SYSTEM_ERROR;
            // The default fixes for these reasons are about LNet's ports.
            Diagnosis advice = Diagnosis.of(
                    reason.code(), "", "give --metrics a free port above 1023, on an address of this host");
            throw new LnetException(reason, "cannot serve metrics on " + address + ": " + why, advice, e);
        }
    }

    /** The JDK reports EADDRNOTAVAIL, EACCES and EADDRINUSE alike, so this tests for them in the kernel's order. */
    private static Reason whyBindFailed(InetSocketAddress local) {
        try (Socket probe = new Socket()) {
            probe.bind(new InetSocketAddress(local.getAddress(), 0));
        } catch (IOException e) {
            return e instanceof BindException ? Reason.NO_ADDRESS : Reason.SYSTEM_ERROR;
        }
        return local.getPort() < new LinuxHost().lowestPort() ? Reason.NOT_ALLOWED : Reason.PORT_IN_USE;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            // An idle connection between scrapes would count against the connection limit.
            exchange.getResponseHeaders().set("Connection", "close");
            if (!"/metrics".equals(exchange.getRequestURI().getPath())) {
                exchange.sendResponseHeaders(404, -1);
            } else if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                exchange.sendResponseHeaders(405, -1);
            } else {
                byte[] body = page();
                exchange.getResponseHeaders().set("Content-Type", Exposition.CONTENT_TYPE);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private synchronized byte[] page() throws IOException {
        if (page == null || System.nanoTime() - readAt >= CACHE_NANOS) {
            page = Exposition.of(Metrics.read(node));
            readAt = System.nanoTime();
        }
        return page;
    }

    @Override
    public void close() {
        http.stop(0);
        clients.shutdownNow();
    }
}
