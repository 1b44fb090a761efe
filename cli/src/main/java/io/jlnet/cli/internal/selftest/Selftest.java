package io.jlnet.cli.internal.selftest;

import io.jlnet.cli.internal.node.OneCallNode;
import io.jlnet.cli.internal.node.RunningNode;
import io.jlnet.cli.internal.output.Printer;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.selftest.SelftestArguments;
import io.jlnet.internal.ops.control.selftest.SelftestCommands;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** {@code selftest}: has a node run one load, or one for each size, and follows it to its end. */
public final class Selftest {
    private static final int SMALLEST_OF_SWEEP = 64;
    private static final String SECONDS_IN_SWEEP = "2";
    private static final String SECONDS_TO_REDRAW = "0.5";

    private static final long SECONDS_TO_STOP = 4;

    private interface Channel {
        Reply call(Request request) throws IOException;
    }

    private final Printer printer;
    private final ProgressLine progress;
    private final boolean sweep;
    private final List<Request> runs;
    private final List<String> warnings = new ArrayList<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final CompletableFuture<Boolean> interrupted = new CompletableFuture<>();

    private Selftest(Request request, Printer printer) {
        this.printer = printer;
        this.progress = new ProgressLine(printer);
        this.sweep = request.isSet("sweep");
        this.runs = runsOf(request, sweep);
    }

    /** Prints the results itself, and returns the warnings and errors. */
    public static Reply run(Path socket, Request request, Printer printer) throws IOException {
        Selftest selftest = new Selftest(request, printer);
        Thread onSignal = new Thread(selftest::interrupt, "jlnet-interrupt");
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            return selftest.runOnSomeNode(socket, request);
        } finally {
            selftest.ended.countDown();
            if (!selftest.interrupted.isDone()) {
                removeHook(onSignal);
            }
        }
    }

    private static void removeHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException signalCameJustNow) {
            // The hook finds nothing to wait for.
        }
    }

    /** Delays the process's exit until the load has stopped and its servers are free again. */
    private void interrupt() {
        interrupted.complete(true);
        try {
            ended.await(SECONDS_TO_STOP, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static List<Request> runsOf(Request request, boolean sweep) {
        Map<String, String> arguments = new LinkedHashMap<>(request.arguments());
        arguments.remove("sweep");
        arguments.keySet().removeAll(RunningNode.PORT_OPTIONS);
        Request whole = new Request("selftest start", Map.copyOf(arguments));
        int largest = SelftestArguments.validate(whole);
        if (!sweep) {
            return List.of(whole);
        }
        if (largest == 0) {
            throw new IllegalArgumentException("a ping has no size to sweep; use --test read or --test write");
        }
        arguments.putIfAbsent("seconds", SECONDS_IN_SWEEP);
        List<Request> runs = new ArrayList<>();
        for (int size = SMALLEST_OF_SWEEP; runs.isEmpty() || size / 4 < largest; size *= 4) {
            arguments.put("size", String.valueOf(Math.min(size, largest)));
            runs.add(new Request(whole.command(), Map.copyOf(arguments)));
        }
        return runs;
    }

    private Reply runOnSomeNode(Path socket, Request request) throws IOException {
        RunningNode running = new RunningNode(socket);
        running.rejectPortOptions(request);
        if (running.isRunning()) {
            return runAll(next -> Objects.requireNonNullElse(
                    running.call(next),
                    Reply.failed(Problem.noNode("the node at " + socket + " ended during the test"))));
        }
        List<Nid> servers = request.nids("to");
        try (OneCallNode node = new OneCallNode(request, servers, null)) {
            for (Nid server : servers) {
                try {
                    if (node.sourceFor(server) == null) {
                        return Reply.failed(Problem.noNode("cannot test against " + server + ": it is this host's own,"
                                + " and no node is running at the control socket; name that node's --socket"));
                    }
                } catch (LnetException e) {
                    return Reply.failed(Problem.of(e).during("cannot reach " + server));
                }
            }
            return runAll(node::execute);
        }
    }

    private Reply runAll(Channel node) throws IOException {
        List<Map<String, Object>> results = new ArrayList<>();
        List<Problem> errors = List.of();
        for (int i = 0; i < runs.size() && errors.isEmpty() && !interrupted.isDone(); i++) {
            Reply reply = follow(node, runs.get(i));
            errors = reply.errors();
            if (!reply.result().isEmpty()) {
                Summary summary = new Summary(reply.result());
                (sweep ? summary.asRow(results.isEmpty()) : summary.inFull()).forEach(printer::progress);
                results.add(reply.result());
            }
        }
        if (printer.json() && !results.isEmpty()) {
            printer.out().println(JsonWriter.write(sweep ? results : results.get(0)));
            printer.out().flush();
        }
        return Reply.warning(warnings).withErrors(errors);
    }

    private Reply follow(Channel node, Request start) throws IOException {
        Reply started = node.call(start);
        warnings.addAll(started.warnings());
        if (!started.errors().isEmpty()) {
            return started;
        }
        String run = String.valueOf(started.result().get("run"));
        Request poll = pollOf(run);
        CompletableFuture<Void> stop = interrupted.thenRunAsync(() -> stop(node, run));
        try {
            while (true) {
                Reply reply = node.call(poll);
                if (!(reply.result().get("progress") instanceof Map<?, ?> soFar)) {
                    warnings.addAll(reply.warnings());
                    return reply;
                }
                progress.show(soFar);
            }
        } finally {
            stop.cancel(false);
            progress.clear();
        }
    }

    /** A poll takes CPU from the load, so polls are rare unless progress is shown. */
    private Request pollOf(String run) {
        String wait = progress.isWanted() ? SECONDS_TO_REDRAW : String.valueOf(SelftestCommands.MAX_POLL_SECONDS);
        return new Request("selftest poll", Map.of("run", run, "wait", wait));
    }

    private static void stop(Channel node, String run) {
        try {
            node.call(new Request("selftest stop", Map.of("run", run)));
        } catch (IOException nodeIsGone) {
            // The poll fails too, and reports it.
        }
    }
}
