package io.jlnet.internal.ops.control.selftest;

import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.ops.selftest.load.Outcome;
import io.jlnet.internal.ops.selftest.load.Plan;
import io.jlnet.internal.ops.selftest.load.Reading;
import io.jlnet.internal.ops.selftest.load.Run;
import io.jlnet.internal.ops.selftest.node.TestNode;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code selftest serve}, and the start, polling and stop of runs. Thread-safe. */
public final class SelftestCommands {
    /** The longest that a poll may wait. A killed client's test runs on for this long, plus the lease. */
    public static final int MAX_POLL_SECONDS = 5;

    private static final int MAX_RUNS = 16;
    private static final Duration LEASE = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(1);

    private final Node node;
    private final Map<Integer, Run> runs = new ConcurrentHashMap<>();
    private @Nullable TestNode testNode;
    private int latestRun;
    private boolean closed;

    public SelftestCommands(Node node) {
        this.node = node;
    }

    public synchronized Reply serve(Request request) throws LnetException {
        request.allowOnly("stop");
        requireOpen();
        if (request.isSet("stop")) {
            stopServing();
        } else if (testNode == null) {
            testNode = TestNode.start(node);
        }
        return Reply.DONE;
    }

    private void stopServing() {
        TestNode serving = testNode;
        testNode = null;
        if (serving != null) {
            serving.close();
        }
    }

    public Reply start(Request request) throws LnetException {
        Plan plan = SelftestArguments.plan(request);
        List<String> warnings = plan.workload().kind() == Kind.PING && (request.has("size") || request.has("check"))
                ? List.of("a ping moves no data, so --size and --check have no effect")
                : List.of();
        return Reply.of(Tree.of("run", start(plan))).withWarnings(warnings);
    }

    private synchronized int start(Plan plan) throws LnetException {
        requireOpen();
        runs.values().removeIf(Run::isExpired);
        if (runs.size() >= MAX_RUNS) {
            throw new LnetException(Reason.BUSY, "the node is already running " + MAX_RUNS + " tests");
        }
        runs.put(++latestRun, Run.start(node, plan, LEASE));
        return latestRun;
    }

    public Reply stop(Request request) {
        request.allowOnly("run");
        runNamedIn(request).stop();
        return Reply.DONE;
    }

    private Run runNamedIn(Request request) {
        Run run = runs.get(request.number("run"));
        if (run == null) {
            throw new IllegalArgumentException("the node has no test numbered '" + request.text("run") + "'");
        }
        return run;
    }

    public Reply poll(Request request) throws InterruptedException {
        request.allowOnly("run", "wait");
        Run run = runNamedIn(request);
        Outcome outcome = run.await(request.seconds("wait", POLL, true, MAX_POLL_SECONDS));
        if (outcome == null) {
            return Reply.of(Tree.of("progress", SelftestReport.progress(run.plan, run.reading())));
        }
        runs.values().remove(run);
        LnetException failure = outcome.failure();
        return new Reply(
                outcome.reading().phase() == Reading.Phase.CONNECTING
                        ? Map.of()
                        : SelftestReport.outcome(run.plan, outcome),
                List.of(),
                Stream.concat(outcome.warnings().stream(), unexpectedNets(run.plan, outcome))
                        .toList(),
                failure == null ? List.of() : List.of(Problem.of(failure)));
    }

    /** Warns of each net that carried test traffic, though it has neither a server nor a gateway to one. */
    private Stream<String> unexpectedNets(Plan plan, Outcome outcome) {
        return outcome.nets().stream()
                .filter(net ->
                        plan.servers().stream().noneMatch(server -> server.net().equals(net)))
                .filter(net -> plan.servers().stream()
                        .noneMatch(server -> node.topology().transportTo(server).gateway() != null))
                .map(net -> "the test went over " + net + ", which --to does not name; 'peer show -v' says why");
    }

    private void requireOpen() throws LnetException {
        if (closed) {
            throw new LnetException(Reason.SHUT_DOWN, "the node is closing");
        }
    }

    /** Gives the runs a moment to leave their sessions, and stops serving. */
    public synchronized void close() {
        closed = true;
        runs.values().forEach(run -> run.fail(new LnetException(Reason.SHUT_DOWN, "the node is closing")));
        awaitRuns();
        runs.values().forEach(Run::abandon);
        awaitRuns();
        stopServing();
    }

    private void awaitRuns() {
        long deadline = System.nanoTime() + LEAVE_TIMEOUT.toNanos();
        try {
            for (Run run : runs.values()) {
                run.await(Duration.ofNanos(deadline - System.nanoTime()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
