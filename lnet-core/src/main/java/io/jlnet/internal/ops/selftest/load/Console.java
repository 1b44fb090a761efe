package io.jlnet.internal.ops.selftest.load;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.ops.selftest.srpc.ClientRpc;
import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.wire.SessionId;
import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.internal.ops.selftest.wire.SrpcStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A minimal {@code lst} console: what a kernel needs before it serves tests. Used only by the thread of one run. */
final class Console {
    /** The same for every run, so that runs share a server, and a killed run's session does not block later ones. */
    static final SessionId SESSION = new SessionId(Nid.LO.toLong(), 0x6a6c6e6574L);

    private static final String NAME = "jlnet";
    private static final long BATCH = 1;
    /** The time-out for MAKE_SESSION grows by this many LNet ping times, to allow for a distant or busy server. */
    private static final int JOIN_TIMEOUT_PINGS = 4;

    /**
     * A kernel posts at least twice this many request buffers for each test. With fewer than a quarter left it posts
     * more by itself, and fails an assertion if another run adds a test just then.
     */
    private static final int REQUESTS_PER_TEST = 128;

    /** The wait before ending a session, so that a kernel sees the completion of its last reply. */
    private static final long SETTLE_MILLIS = 20;

    /** Twice the default failover time. */
    private static final long FAILOVER_NANOS = TimeUnit.SECONDS.toNanos(4);

    private final Srpc srpc;
    private final Plan plan;
    private final List<Nid> joined = new ArrayList<>();
    private final Set<Nid> kept = ConcurrentHashMap.newKeySet();
    private final Map<Nid, CompletableFuture<SrpcMessage>> keepAlives = new HashMap<>();

    Console(Srpc srpc, Plan plan) {
        this.srpc = srpc;
        this.plan = plan;
    }

    /** Starts the session on every server, and adds the test there. */
    void open() throws LnetException, InterruptedException {
        // A node without selftest does not answer, so first check with a ping that it is up.
        long start = System.nanoTime();
        for (var ping : toAll(plan.servers(), server -> srpc.node.ping(server, plan.timeout()))
                .entrySet()) {
            await(ping.getValue(), "cannot reach " + ping.getKey());
        }
        join(plan.joinTimeout().plusNanos(JOIN_TIMEOUT_PINGS * (System.nanoTime() - start)));
        for (int room = 0; room < plan.concurrency(); room += REQUESTS_PER_TEST) {
            addTest();
        }
    }

    private void addTest() throws LnetException, InterruptedException {
        for (var test : toAll(joined, server -> call(server, SrpcService.TEST, plan.timeout()))
                .entrySet()) {
            String attempt = "cannot add the test on " + test.getKey();
            if (isLost(test.getValue())) {
                // Not repeated, since a kernel may assert on two at once.
                blameFailedPath(test.getKey(), attempt);
            }
            requireOk(await(test.getValue(), attempt), attempt);
        }
    }

    /** Waits for every server even after a failure, so that all that joined can be made to leave. */
    private void join(Duration timeout) throws LnetException, InterruptedException {
        LnetException first = null;
        long retryUntil = System.nanoTime() + FAILOVER_NANOS;
        for (var made : toAll(plan.servers(), server -> call(server, SrpcService.MAKE_SESSION, timeout))
                .entrySet()) {
            try {
                awaitSession(made.getKey(), retryOverOtherRails(made.getKey(), made.getValue(), timeout, retryUntil));
                joined.add(made.getKey());
            } catch (LnetException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /** The ping may have taken a sound rail, and the request or its answer one that has just died. */
    private CompletableFuture<SrpcMessage> retryOverOtherRails(
            Nid server, CompletableFuture<SrpcMessage> first, Duration timeout, long until)
            throws InterruptedException {
        CompletableFuture<SrpcMessage> answer = first;
        while (isLost(answer) && (answer == first || System.nanoTime() - until < 0) && hasSeveralRails(server)) {
            answer = call(server, SrpcService.MAKE_SESSION, timeout);
        }
        return answer;
    }

    private boolean hasSeveralRails(Nid server) {
        return srpc.node.nids().size() > 1
                || srpc.node.topology().transportTo(server).nids().size() > 1;
    }

    private void blameFailedPath(Nid server, String attempt) throws LnetException {
        PeerTransport way = srpc.node.topology().transportTo(server);
        if (way.isDegraded()) {
            throw Finding.refusal(
                    Reason.CONNECTION_LOST,
                    attempt + ": " + way.reason(),
                    "run it again, over the rails that are left");
        }
    }

    private static boolean isLost(CompletableFuture<SrpcMessage> answer) throws InterruptedException {
        try {
            answer.get();
            return false;
        } catch (ExecutionException e) {
            return e.getCause() instanceof LnetException why
                    && (why.reason() == Reason.TIMED_OUT || why.reason() == Reason.CONNECTION_LOST);
        }
    }

    private static void awaitSession(Nid server, CompletableFuture<SrpcMessage> answer)
            throws LnetException, InterruptedException {
        String attempt = "cannot start a session on " + server;
        SrpcMessage reply;
        try {
            reply = await(answer, attempt);
        } catch (LnetException e) {
            if (e.reason() != Reason.TIMED_OUT) {
                throw e;
            }
            String forKernel = server.isLarge()
                    ? "; kernel LNet's selftest cannot answer over IPv6"
                    : ", or 'modprobe lnet_selftest' for kernel LNet";
            throw Finding.refusal(
                    Reason.NO_SUCH_SERVICE,
                    server + " is up but does not answer selftest requests",
                    "there, run 'jlnetctl selftest serve'" + forKernel);
        }
        if (reply.status() == SrpcStatus.EBUSY) {
            throw new LnetException(
                    Reason.BUSY,
                    server + " is in the session '" + reply.name(SrpcLayout.MAKE_REPLY_NAME) + "' of the console "
                            + Nid.fromLong(
                                    reply.session(SrpcLayout.REPLY_SESSION).console())
                            + "; wait for it, or run 'lst end_session' there");
        }
        requireOk(reply, attempt);
    }

    /** Checks each server's last keep-alive answer, and sends the next. Does not wait. */
    void keepAlive() throws LnetException, InterruptedException {
        for (Nid server : joined) {
            CompletableFuture<SrpcMessage> last = keepAlives.get(server);
            if (last == null || last.isDone()) {
                if (last != null
                        && !await(last, "lost " + server)
                                .session(SrpcLayout.REPLY_SESSION)
                                .equals(SESSION)) {
                    throw new LnetException(Reason.REMOTE_ERROR, server + " has ended the session");
                }
                keepAlives.put(server, call(server, SrpcService.DEBUG, plan.timeout()));
            }
        }
    }

    /**
     * Has {@link #close} leave the session to time out on a server that may still be working. A kernel whose session
     * ends while it sends or receives never frees those RPCs, and can then not unload its module. From any thread.
     */
    void keepSessionOn(Nid server) {
        kept.add(server);
    }

    /** Leaves the session. Returns a warning for each server where it is left to time out. */
    List<String> close(Duration timeout) throws InterruptedException {
        List<String> warnings = new ArrayList<>();
        List<Nid> idle = new ArrayList<>();
        for (Nid server : joined) {
            if (kept.contains(server)) {
                warnings.add(leftOpen(server) + ": the server may still be working on requests");
            } else {
                idle.add(server);
            }
        }
        Thread.sleep(SETTLE_MILLIS);
        for (var left : toAll(idle, server -> call(server, SrpcService.REMOVE_SESSION, timeout))
                .entrySet()) {
            try {
                await(left.getValue(), leftOpen(left.getKey()));
            } catch (LnetException e) {
                warnings.add(e.getMessage());
            }
        }
        return warnings;
    }

    private static String leftOpen(Nid server) {
        return "the session on " + server + " is left to time out";
    }

    private static <T> Map<Nid, T> toAll(List<Nid> servers, Function<Nid, T> ask) {
        Map<Nid, T> answers = new LinkedHashMap<>();
        servers.forEach(server -> answers.put(server, ask.apply(server)));
        return answers;
    }

    private CompletableFuture<SrpcMessage> call(Nid server, SrpcService service, Duration timeout) {
        Loop loop = srpc.node.loop();
        CompletableFuture<Void> ended = loop.newFuture();
        ClientRpc rpc = new ClientRpc(srpc, service, server, Node.PID, failure -> {
            if (failure == null) {
                ended.complete(null);
            } else {
                ended.completeExceptionally(failure);
            }
        });
        rpc.setTimeout(timeout);
        write(rpc.request, service);
        loop.execute(rpc::call);
        return ended.thenApply(nothing -> rpc.reply);
    }

    private void write(SrpcMessage request, SrpcService service) {
        request.begin(service.requestType, SrpcMessage.BYTE_LENGTHS);
        request.setSession(service == SrpcService.TEST ? SrpcLayout.TEST_SESSION : SrpcLayout.SESSION, SESSION);
        if (service == SrpcService.MAKE_SESSION) {
            request.setName(SrpcLayout.MAKE_NAME, NAME);
        } else if (service == SrpcService.TEST) {
            // A server takes the loop count as the number of request buffers to post.
            request.bytes
                    .putLong(SrpcLayout.TEST_BATCH, BATCH)
                    .putInt(SrpcLayout.TEST_LOOPS, Math.min(plan.concurrency(), REQUESTS_PER_TEST))
                    .putInt(SrpcLayout.TEST_CONCURRENCY, plan.concurrency())
                    .put(SrpcLayout.TEST_STOP_ON_ERROR, (byte) 1);
            plan.workload().describeIn(request);
        }
    }

    private static <T> T await(CompletableFuture<T> answer, String attempt) throws LnetException, InterruptedException {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw during(attempt, requireNonNull(e.getCause()));
        }
    }

    private static void requireOk(SrpcMessage reply, String attempt) throws LnetException {
        if (reply.status() != SrpcStatus.OK) {
            throw new LnetException(Reason.REMOTE_ERROR, attempt + ": it answered with errno " + reply.status());
        }
    }

    /** Returns a failure with the attempted action before its message. */
    static LnetException during(String attempt, Throwable failure) {
        Reason reason = failure instanceof LnetException known ? known.reason() : Reason.SYSTEM_ERROR;
        return new LnetException(reason, attempt + ": " + failure.getMessage(), failure);
    }
}
