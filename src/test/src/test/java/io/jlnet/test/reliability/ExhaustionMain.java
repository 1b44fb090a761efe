package io.jlnet.test.reliability;

import io.jlnet.cli.Main;
import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.test.contract.LoopbackNodes;
import java.net.InetAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** An application that uses up memory around its nodes, and prints what became of them. */
@SuppressWarnings("SystemOut")
public final class ExhaustionMain {
    private static final int CALLERS = 16;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    @SuppressWarnings("unused")
    private static volatile Object @Nullable [] retained;

    private static volatile boolean stopping;
    private static volatile long freedAt;
    private static volatile boolean wrong;

    private ExhaustionMain() {}

    public static void main(String[] args) throws Exception {
        LockSupport.parkNanos(System.nanoTime() & 1);
        switch (args[0]) {
            case "idle" -> fullWhileIdle(args[1]);
            case "busy" -> fullWhileBusy(args[1]);
            case "lasting" -> staysFull(args[1]);
            case "direct" -> noDirectMemory(Path.of(args[1]));
            case "serve" -> standAlone(Path.of(args[1]));
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void fillHeap(int seconds) {
        for (int size = 1 << 20; size > 0; ) {
            try {
                retained = new Object[] {retained, new byte[size]};
            } catch (OutOfMemoryError e) {
                size /= 16;
            }
        }
        for (long end = System.nanoTime() + seconds * SECOND; System.nanoTime() - end < 0; ) {
            LockSupport.parkNanos(SECOND / 10);
        }
        freedAt = System.nanoTime();
        retained = null;
    }

    /** No call has been made yet, and an alarm of the application's allocates on the loop. */
    private static void fullWhileIdle(String net) throws Exception {
        try (EchoPair pair = new EchoPair(net, Progress.THREAD, null)) {
            List<String> threads = ownThreads();
            Loop loop = pair.client.loop();
            CompletableFuture<byte[]> rung = new CompletableFuture<>();
            freedAt = System.nanoTime();
            loop.execute(() -> loop.newAlarm(() -> {
                        wrong = loop.nanoTime() - freedAt < 0;
                        rung.complete(new byte[4096]);
                    })
                    .set(2 * SECOND));
            fillHeap(3);
            rung.get(30, TimeUnit.SECONDS);
            pair.requireWorking();
            System.out.println(wrong ? "the loop's time was stale" : "the loop's time was right");
            System.out.println("carried on with " + (ownThreads().equals(threads) ? "all threads" : ownThreads()));
        }
    }

    private static List<String> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.matches("jlnet-(loop|interfaces|rdma-control)"))
                .sorted()
                .toList();
    }

    private static void fullWhileBusy(String net) throws Exception {
        try (EchoPair pair = new EchoPair(net, Progress.THREAD, null)) {
            pair.requireWorking();
            var calls = new AtomicReferenceArray<CompletableFuture<ByteBuffer>>(CALLERS);
            Thread caller = new Thread(() -> keepCalling(pair, calls));
            caller.setDaemon(true);
            caller.start();
            Thread.sleep(300);
            fillHeap(2);
            stopping = true;
            caller.join();
            for (int i = 0; i < CALLERS; i++) {
                calls.get(i).handle((reply, failure) -> true).get(30, TimeUnit.SECONDS);
            }
            System.out.println(wrong ? "a reply was wrong" : "every call ended");
            try {
                pair.requireWorking();
                System.out.println("carried on");
            } catch (RuntimeException e) {
                System.out.println("told: "
                        + failureOf(() -> CompletableFuture.anyOf(pair.client.whenClosed(), pair.server.whenClosed())
                                .get(10, TimeUnit.SECONDS)));
            }
        }
    }

    private static void keepCalling(EchoPair pair, AtomicReferenceArray<CompletableFuture<ByteBuffer>> calls) {
        long[] numbers = new long[CALLERS];
        for (long turn = 0; !stopping; turn++) {
            int i = (int) (turn % CALLERS);
            try {
                var last = calls.get(i);
                if (last == null || last.isDone()) {
                    if (last != null
                            && !last.isCompletedExceptionally()
                            && last.join().getLong(0) != numbers[i]) {
                        wrong = true;
                    }
                    calls.set(i, pair.call(i % 2, turn, Duration.ofSeconds(10)));
                    numbers[i] = turn;
                } else {
                    LockSupport.parkNanos(10_000);
                }
            } catch (OutOfMemoryError | IllegalStateException e) {
                LockSupport.parkNanos(SECOND / 10);
            }
        }
    }

    private static void staysFull(String net) throws Exception {
        try (EchoPair pair = new EchoPair(net, Progress.THREAD, null)) {
            pair.requireWorking();
            var call = pair.call(EchoPair.UNANSWERED, 0, Duration.ofHours(1));
            fillHeap(19);
            System.out.println("the call: " + failureOf(() -> call.get(20, TimeUnit.SECONDS)));
            System.out.println(
                    "told: " + failureOf(() -> pair.client.whenClosed().get(20, TimeUnit.SECONDS)));
        }
    }

    private static String failureOf(Callable<?> work) throws Exception {
        try {
            return "no failure, but " + work.call();
        } catch (LnetException | ExecutionException e) {
            return (e.getCause() instanceof LnetException cause ? cause : (LnetException) e)
                    .reason()
                    .code();
        }
    }

    private static void noDirectMemory(Path socket) throws Exception {
        try (EchoPair pair = new EchoPair("tcp", Progress.THREAD, null);
                Node controlled =
                        new LoopbackNodes().builder().controlSocket(socket).start()) {
            List<ByteBuffer> taken = new ArrayList<>();
            for (int size = 1 << 20; size > 0; ) {
                try {
                    taken.add(ByteBuffer.allocateDirect(size));
                } catch (OutOfMemoryError e) {
                    size /= 1024;
                }
            }
            pair.requireWorking();
            System.out.println(
                    "a buffer: " + failureOf(() -> controlled.buffers().allocate(1 << 20)));
            System.out.println("a node: " + failureOf(new LoopbackNodes().builder()::start));
            System.out.println("a command: "
                    + ControlClient.call(socket, new Request("net show", Map.of()), Duration.ofSeconds(10))
                            .errors());
            pair.requireWorking();
            System.out.println("beside " + taken.size() + " buffers of the application's");
        }
    }

    /** The node must outlive a short while, with its metrics, and exit by itself after a long one. */
    private static void standAlone(Path socket) throws Exception {
        String metrics = InetAddress.getLoopbackAddress().getHostAddress() + ":" + new LoopbackNodes().port();
        Thread application = new Thread(() -> {
            try {
                for (int i = 0; i < 300 && !Files.exists(socket); i++) {
                    Thread.sleep(100);
                }
                Thread.sleep(500);
                fillHeap(2);
                var scrape =
                        URI.create("http://" + metrics + "/metrics").toURL().openConnection();
                scrape.setReadTimeout(10_000);
                System.out.println("scraped: " + (scrape.getInputStream().readAllBytes().length > 0));
                fillHeap(60);
            } catch (Exception e) {
                System.out.println(e);
            }
            Runtime.getRuntime().halt(0);
        });
        application.setDaemon(true);
        application.start();
        Path file = socket.resolveSibling("lnet.conf");
        Files.writeString(file, "net: {net type: tcp, nid: " + LoopbackNodes.freshNid() + "}\n");
        String port = String.valueOf(new LoopbackNodes().port());
        Main.main(new String[] {
            "serve",
            "--socket",
            socket.toString(),
            "--accept-port",
            port,
            "--metrics",
            metrics,
            "--config",
            file.toString()
        });
    }
}
