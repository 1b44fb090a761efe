package io.jlnet.internal.rpc.server;

import io.jlnet.internal.access.Accessors;
import io.jlnet.internal.access.ServiceSettings;
import io.jlnet.internal.rpc.metrics.CallMeter;
import io.jlnet.internal.rpc.metrics.CallMeters;
import io.jlnet.internal.rpc.transport.BestEffortSender;
import io.jlnet.internal.rpc.transport.GracefulClose;
import io.jlnet.internal.rpc.transport.MessageReceiver;
import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.LongMap;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Handler;
import io.jlnet.rpc.InlineHandler;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.ServerInterceptor;
import io.jlnet.rpc.Service;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An {@link RpcServer}: decides for each copy of a request whether to run it, refuse it or repeat its reply. */
public final class Server implements RpcServer, MessageReceiver.Reader {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    final Node node;
    final Quotas quotas;
    final WaitQueue waiting;
    final Leases leases;
    final Parking parking;
    final int maxBodyBytes;
    private final @Nullable Executor executor;
    final LossDetectors lossDetectors;
    private final String name;
    private final NameClaim claim;
    private final CallMeters.Side meters;
    private final Interceptors interceptors;
    private final LongMap<Handler> handlers = new LongMap<>();
    private final LongMap<InlineHandler> inlineHandlers = new LongMap<>();
    private final LongMap<CallMeter> meterByOperation = new LongMap<>();
    private final HandlerThreads ownThreads;
    private final ExecutionHistory history;
    private final BestEffortSender bestEffort;
    private final MessageReceiver receiver;
    private final RefusalSender refusals;
    private final ParkedAnswers parkedAnswers;
    private final GracefulClose shutdown;
    /** How many calls run or wait. */
    private int open;

    private final RpcHeader header = new RpcHeader();
    private final ByteBuffer inlineReply = ByteBuffer.allocate(RpcHeader.MAX_BODY);
    private final PeerLog log = new PeerLog(System::nanoTime, () -> {});

    private Server(Node node, Service service, long seed) {
        Function<Service, ServiceSettings<Handler, InlineHandler, ServerInterceptor>> settingsOf =
                Accessors.of(Service.class);
        ServiceSettings<Handler, InlineHandler, ServerInterceptor> settings = settingsOf.apply(service);
        this.node = node;
        this.lossDetectors = new LossDetectors(node.loop());
        this.name = service.name();
        this.maxBodyBytes = settings.maxBodyBytes();
        this.meters = CallMeters.of(node).server;
        this.interceptors = new Interceptors(this, name, settings.interceptors());
        this.quotas = new Quotas(settings.quota(), settings.quotaPerPeer());
        this.waiting = new WaitQueue(node.loop(), quotas);
        this.leases = new Leases(node, this::forgetSessions);
        this.claim = new NameClaim(node, name, leases);
        settings.handlers().forEach((operation, handler) -> handlers.put(operation, handler));
        settings.inlineHandlers().forEach((operation, handler) -> inlineHandlers.put(operation, handler));
        settings.inlineHandlers().forEach((operation, handler) -> handlers.put(operation, forLargeBodies(handler)));
        this.ownThreads = new HandlerThreads(node, this::newThread);
        this.executor = settings.executor();
        this.history = new ExecutionHistory(settings.replyCacheBytes(), seed);
        this.bestEffort = new BestEffortSender(node);
        this.receiver = new MessageReceiver(node, RpcHeader.REQUEST_PORTAL, RpcHeader.serviceBits(name), this);
        this.refusals = new RefusalSender(bestEffort);
        this.parkedAnswers = new ParkedAnswers(node.loop(), history, bestEffort);
        this.parking = new Parking(parkedAnswers);
        this.shutdown = new GracefulClose(node.loop(), receiver::close);
    }

    public static Server start(Node node, Service service, long seed) {
        Server server = new Server(node, service, seed);
        server.claim.take();
        node.addPeerListener(server.leases);
        try {
            server.receiver.open();
        } catch (IllegalStateException e) {
            node.removePeerListener(server.leases);
            server.claim.release();
            throw e;
        }
        return server;
    }

    /** A large body must be pulled first, so its call is served like any other, though on the loop. */
    private static Handler forLargeBodies(InlineHandler handler) {
        return request -> {
            ByteBuffer reply = ByteBuffer.allocate(RpcHeader.MAX_BODY);
            handler.handle(request.body(), reply);
            request.reply(reply.flip());
        };
    }

    /** Has a call's handler run. Throws if the service's executor refuses it. */
    void execute(ServedCall call) {
        if (inlineHandlers.get(call.operation()) != null) {
            call.run();
        } else if (executor != null) {
            executor.execute(call::run);
        } else {
            ownThreads.run(call, open == 1);
        }
    }

    private void forgetSessions(Predicate<ClientSession> departed) {
        history.sessions().stream()
                .filter(session -> session.running == 0 && departed.test(session))
                .forEach(history::evict);
        bestEffort.forgetIdlePeers();
    }

    private Thread newThread(Runnable work) {
        try {
            return NodeThreads.of(node).forApplication("jlnet-handler", work);
        } catch (RuntimeException e) {
            log.warn(LOG, "Service '{}' turns a call away: {}", name, e.getMessage());
            throw e;
        }
    }

    @Override
    public void onMessage(MatchEvent event, RpcHeader message, ByteBuffer body) {
        if (message.kind == RpcHeader.REQUEST) {
            onRequest(event, message, body);
            return;
        }
        ClientSession session = history.find(message.client);
        if (session == null || session.incarnation != message.incarnation) {
            return;
        }
        leases.renew(session);
        Execution execution = history.find(session, message.call);
        ServedCall call = execution == null || execution.session() != session ? null : execution.call;
        if (message.kind == RpcHeader.CHECKSUM && call != null) {
            call.transfers.onChecksum(message.bulkKey, message.bulkLength, message.code);
        } else if (message.kind == RpcHeader.READY && call != null) {
            call.source.onMessage(message);
        } else if (message.kind == RpcHeader.ACCEPT && call != null && call.largeReply != null) {
            call.largeReply.onAccept();
        } else if (message.kind == RpcHeader.CANCEL && call != null) {
            call.abandon();
        } else if (message.kind == RpcHeader.CANCEL && execution != null && execution.session() == session) {
            parkedAnswers.onAcknowledged(execution);
        } else if (message.kind == RpcHeader.CANCEL && execution == null && message.call >= session.watermark) {
            // The cancel has overtaken its request, which now must not run.
            history.finish(history.begin(session, message.call), ReplyStatus.ABANDONED, 0, OutgoingMessage.NO_BODY);
        }
    }

    private void onRequest(MatchEvent event, RpcHeader request, ByteBuffer body) {
        ClientSession session = history.sessionOf(request.client);
        session.path.of(event);
        session.revision = request.revision;
        leases.renew(session);
        if (bestEffort.isBacklogged(session.path.peer)) {
            refusals.send(event, ReplyStatus.TRY_AGAIN, 0, 0);
            return;
        }
        if (request.incarnation != session.incarnation) {
            refusals.send(event, ReplyStatus.WRONG_INCARNATION, 0, session.incarnation);
            return;
        }
        history.advance(session, request.watermark);
        if (request.call == RpcHeader.KEEPALIVE && request.revision > 0) {
            if (request.code != session.parkEpoch) {
                refusals.send(event, ReplyStatus.FORGOTTEN, 0, 0);
            }
            parkedAnswers.onKeepalive(session);
            return;
        }
        // Only a parked call is below the watermark that it carries.
        boolean passed = request.call < session.watermark;
        if (passed && (request.call >= request.watermark || request.revision == 0)) {
            return;
        }
        Execution known = history.find(session, request.call);
        if (known != null && known.session() == session) {
            meterOf(request.code).countResend();
            known.path.of(event);
            if (known.call != null) {
                known.call.path.of(event);
                known.call.source.onMessage(request);
            }
            if (known.isAnswered()) {
                send(known, known.status, known.code, known.body.view());
            } else if (known.parked) {
                parkedAnswers.onCopy(known);
            }
        } else if (known != null || passed || request.call <= session.forgottenUpTo) {
            refusals.send(event, ReplyStatus.FORGOTTEN, 0, 0);
        } else {
            dispatch(session, event, request, body);
        }
    }

    /** BUSY is recorded like any outcome, so that no other copy can run once the caller has received it. */
    private void dispatch(ClientSession session, MatchEvent event, RpcHeader request, ByteBuffer body) {
        InlineHandler inline = inlineHandlers.get(request.code);
        if (shutdown.isDraining()) {
            finish(begin(session, request), ReplyStatus.BUSY, RpcHeader.CLOSING, OutgoingMessage.NO_BODY);
        } else if (inline != null && !request.hasLargeBody()) {
            Execution execution = begin(session, request);
            if (interceptors.accept(execution, event.initiator(), request)) {
                runInline(inline, execution, body);
            }
        } else {
            admit(session, event, request, body);
        }
    }

    private Execution begin(ClientSession session, RpcHeader request) {
        Execution execution = history.begin(session, request.call);
        execution.counted.begin(meterOf(request.code), node.loop().nanoTime());
        return execution;
    }

    private CallMeter meterOf(int operation) {
        CallMeter meter = meterByOperation.get(operation);
        if (meter == null) {
            if (handlers.get(operation) == null) {
                return meters.ofUnknownOperation(name);
            }
            meter = meters.of(name, operation);
            meterByOperation.put(operation, meter);
        }
        return meter;
    }

    private void admit(ClientSession session, MatchEvent event, RpcHeader request, ByteBuffer body) {
        Handler handler = handlers.get(request.code);
        if (handler == null) {
            finish(begin(session, request), ReplyStatus.NO_SUCH_OPERATION, 0, OutgoingMessage.NO_BODY);
            return;
        }
        Answer tooLarge = LargeBody.refusalOf(this, request);
        if (tooLarge != null) {
            finish(begin(session, request), tooLarge.status(), tooLarge.code(), tooLarge.body());
            return;
        }
        Nid peer = event.initiator();
        WaitQueue.Flow flow = new WaitQueue.Flow(request.client, request.code);
        WaitQueue.Verdict verdict = waiting.admit(peer, flow, body.remaining() + request.metadata.footprint());
        if (verdict == WaitQueue.Verdict.HOLD_BACK) {
            // Sent as a refusal, so that even a client that does not know the code retries.
            refusals.send(event, ReplyStatus.TRY_AGAIN, RpcHeader.HOLD_BACK, 0);
        } else if (verdict == WaitQueue.Verdict.OVERLOADED) {
            finish(begin(session, request), ReplyStatus.BUSY, RpcHeader.OVERLOADED, OutgoingMessage.NO_BODY);
        } else {
            Execution execution = begin(session, request);
            if (!interceptors.accept(execution, peer, request)) {
                waiting.undo(verdict, peer);
                return;
            }
            ServedCall call = newCall(handler, execution, peer, flow, request, body);
            open++;
            leases.watch(call);
            if (verdict == WaitQueue.Verdict.RUN) {
                call.start();
            } else {
                execution.counted.startWaiting(node.loop().nanoTime());
                call.awaitTurn();
            }
        }
    }

    /**
     * Retries on a full heap: this is most of what a call allocates on the loop, where an error would fail the node.
     */
    private ServedCall newCall(
            Handler handler, Execution execution, Nid peer, WaitQueue.Flow flow, RpcHeader request, ByteBuffer body) {
        for (int retries = 0; ; retries++) {
            try {
                return new ServedCall(this, handler, execution, peer, flow, request, body);
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }

    private void runInline(InlineHandler handler, Execution execution, ByteBuffer body) {
        try {
            inlineReply.clear().order(ByteOrder.BIG_ENDIAN);
            if (execution.intercepted == null) {
                handler.handle(body, inlineReply);
            } else {
                execution.intercepted.runInline(handler, body, inlineReply);
            }
        } catch (Exception | Error e) {
            Answer answer = answerTo(e);
            finish(execution, answer.status(), answer.code(), answer.body());
            Arrays.fill(inlineReply.array(), (byte) 0);
            return;
        }
        finish(execution, ReplyStatus.OK, 0, inlineReply.flip());
        // If the next handler skips bytes as padding, they must not leak this caller's data.
        Arrays.fill(inlineReply.array(), 0, inlineReply.limit(), (byte) 0);
    }

    /** Callable from any thread. */
    Answer answerTo(Throwable thrown) {
        Answer answer = Answer.of(thrown);
        if (answer.status() != ReplyStatus.SERVICE_ERROR) {
            log.warn(LOG, "A handler of service '{}' failed", name, thrown);
        }
        return answer;
    }

    void finish(ServedCall call, Execution execution, Answer answer) {
        open--;
        parking.remove(call);
        if (execution.parked) {
            reportOutcome(execution, answer.status(), answer.code(), answer.body());
            parkedAnswers.hold(execution, answer);
        } else {
            finish(execution, answer.status(), answer.code(), answer.body());
        }
        if (open == 0) {
            shutdown.onIdle();
        }
    }

    private void reportOutcome(Execution execution, ReplyStatus status, int code, ByteBuffer body) {
        execution.counted.endAtServer(status, node.loop().nanoTime());
        execution.tellInterceptors(status, code, body);
    }

    void finish(Execution execution, ReplyStatus status, int code, ByteBuffer body) {
        reportOutcome(execution, status, code, body);
        send(execution, status, code, body);
        history.finish(execution, status, code, body);
    }

    private void send(Execution execution, ReplyStatus status, int code, ByteBuffer body) {
        ClientSession session = execution.session();
        header.reset(RpcHeader.REPLY, session.client, session.incarnation, execution.id);
        header.status = status;
        header.code = code;
        execution.path.send(bestEffort, header, body);
    }

    void sendOffer(ServedCall call, int length) {
        header.reset(RpcHeader.OFFER, call.session.client, call.session.incarnation, call.id()).bulkLength = length;
        call.followIfParked();
        call.path.send(bestEffort, header, OutgoingMessage.NO_BODY);
    }

    @Override
    public void onDropped(MatchEvent event, boolean noRoom) {
        refusals.send(event, noRoom ? ReplyStatus.TRY_AGAIN : ReplyStatus.BAD_REQUEST, 0, 0);
    }

    @Override
    public void onClosed() {
        node.removePeerListener(leases);
        leases.close();
        claim.release();
        parking.close();
        leases.openCalls().forEach(ServedCall::onServerClosed);
        ownThreads.close();
        List<ClientSession> connected = history.sessions().stream()
                .filter(session -> session.path.address != 0 && !leases.isDisconnected(session))
                .toList();
        GoawaySender.send(node, connected, shutdown::onStopped);
    }

    /** Returns whether no call is left. */
    private boolean refuseWaiting() {
        leases.openCalls().stream()
                .filter(ServedCall::isQueued)
                .toList()
                .forEach(call -> call.tryRefuse(RpcHeader.CLOSING));
        parking.close();
        return open == 0;
    }

    /** As {@link #close(Duration)}, without the wait. */
    public CompletableFuture<Boolean> beginClose(Duration drainTime) {
        return shutdown.begin(drainTime, this::refuseWaiting);
    }

    @Override
    public void close(Duration drainTime) {
        beginClose(drainTime).join();
    }

    @Override
    public void close() {
        close(GracefulClose.DEFAULT_DRAIN_TIME);
    }
}
