package io.jlnet.cli.internal.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.metrics.Metrics;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.runner.Threads;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves a node's metrics over HTTP. Clients have threads of their own, and share one reading a second. */
public final class MetricsServer implements AutoCloseable {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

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
        Thread starter = new Thread(new Restarting(), server.http::start, "jlnet-metrics");
        starter.start();
        Threads.join(starter);
        return server;
    }

    /** Carries on with the work of a thread that ran out of memory, which the JDK's server does not catch. */
    private static final class Restarting extends ThreadGroup {
        Restarting() {
            super("jlnet-metrics");
        }

        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            Runnable work = thread;
            Throwable last = thrown;
            // The threads that answer are the pool's to replace.
            while (last instanceof OutOfMemoryError && !thread.getName().equals(getName())) {
                try {
                    HeapReserve.pause(FRESH_NANOS);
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
        try {
            return HttpServer.create(ListenAddress.parse(address), 0);
        } catch (IOException e) {
            String why = String.valueOf(e.getMessage());
            Reason reason = reasonOf(why);
            // The usual fixes of these causes speak of LNet's ports.
            Diagnosis advice = Diagnosis.of(
                    reason.code(), "", "give --metrics a free port above 1023, on an address of this host");
            throw new LnetException(reason, "cannot serve metrics on " + address + ": " + why, advice, e);
        }
    }

    private static Reason reasonOf(String why) {
        if (why.contains("in use")) {
            return Reason.PORT_IN_USE;
        }
        if (why.contains("Permission denied")) {
            return Reason.NOT_ALLOWED;
        }
        return why.contains("assign") ? Reason.NO_ADDRESS : Reason.SYSTEM_ERROR;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            // No connection idles between scrapes, so none keeps a place from others.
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
        if (page == null || System.nanoTime() - readAt >= FRESH_NANOS) {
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
