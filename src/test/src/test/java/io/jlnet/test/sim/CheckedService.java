package io.jlnet.test.sim;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.IncomingCall;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.Service;
import io.jlnet.rpc.ServiceException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Serves {@link CallJob}s on one node, and tells each of its execution. */
final class CheckedService {
    static final String NAME = "checked";
    static final int INLINE = 0;
    static final int HANDLED = 1;
    static final String TAG = "tag";
    static final String REFUSE = "refuse";
    /** Takes a job's source from its server, while that is still pulling it. */
    private static final int ONWARD = 20;

    private final Incarnation node;
    private final SimulationContext context;
    private final Map<Long, CallJob> calls;

    CheckedService(Incarnation node, Map<Long, CallJob> calls) {
        this.node = node;
        this.context = node.context;
        this.calls = calls;
    }

    Service describe() {
        Service service = Service.named(NAME)
                .withExecutor(node::inBackground)
                .with(HANDLED, this::handle)
                .with(ONWARD, this::takeOnward)
                .withInline(INLINE, (request, reply) -> {
                    execute(request);
                    // The id alone stands for a body that is too long for an inline reply.
                    reply.put(request.remaining() > reply.remaining() ? request.slice(0, Long.BYTES) : request);
                });
        return context.hasDefaults
                ? service
                : service.withInterceptor(CheckedService::intercept)
                        .withQuotas(context.random.pick(4, 512, 512), context.random.pick(2, 128, 128))
                        .withReplyCacheBytes(context.random.pick(0, 2048, 1 << 24, 1 << 24));
    }

    private static void intercept(IncomingCall call) throws ServiceException {
        if (REFUSE.equals(call.metadata().get(TAG))) {
            throw new ServiceException(13, "refused");
        }
    }

    private CallJob execute(ByteBuffer body) {
        CallJob job = calls.get(body.getLong(body.position()));
        job.onArrival();
        context.require(context.hasDefaults || !REFUSE.equals(job.tag()), Check.BYTES, () -> job + " was not refused");
        job.requireBody(body);
        return job;
    }

    private void handle(Request request) {
        CallJob job = execute(request.body());
        context.require(
                Objects.equals(job.tag(), request.metadata().get(TAG)),
                Check.BYTES,
                () -> "the metadata of " + job + " is wrong");
        boolean parks = context.random.oneIn(3);
        if (parks) {
            request.park();
        }
        long longest = job.spec.plain() ? Clock.MILLI : (parks ? 8 : 2) * Clock.SECOND;
        context.clock.after(context.random.spread(Clock.MICRO, longest), () -> {
            if (!job.hasBulk()) {
                request.reply(request.body());
            } else if (node.isOpen()) {
                move(job, request);
            }
        });
    }

    private void move(CallJob job, Request request) {
        Payload bulk = node.payloads.lend(job, job.spec.length());
        boolean pull = job.spec.kind() == JobSpec.Kind.PULL;
        CompletableFuture<Void> moved = pull ? request.pull(0, bulk.buffer) : request.push(0, bulk.fill().buffer);
        CompletableFuture<Void> offered = pull && !job.spec.plain() && job.id % 3 == 0
                ? offerBack(request, job, bulk)
                : CompletableFuture.completedFuture(null);
        // Through the clock, since a future would swallow what this throws.
        var unused = moved.whenComplete((nothing, failure) -> context.clock.after(0, () -> {
            if (failure == null) {
                bulk.requireFilled(job.spec.length());
                request.reply(request.body());
            } else {
                boolean corrupt = ((LnetException) failure).reason() == Reason.BAD_CHECKSUM;
                context.require(!corrupt, Check.BYTES, () -> "the bulk of " + job + " failed with " + failure);
                request.fail(new ServiceException(1, "the bulk failed: " + failure.getMessage()));
            }
            if (offered.isDone()) {
                bulk.release();
            } else {
                var unusedToo = offered.thenRun(() -> context.clock.after(0, bulk::release));
            }
        }));
    }

    /** Returns the release of an onward call to the job's own node. */
    private CompletableFuture<Void> offerBack(Request request, CallJob job, Payload bulk) {
        Call call = node.client
                .newCall(request.peer(), NAME)
                .operation(ONWARD)
                .onBehalfOf(request)
                .body(ByteBuffer.allocate(Long.BYTES).putLong(0, job.id))
                .checksums(job.id % 2 == 0)
                .source(bulk.buffer);
        var unused = call.send();
        return call.whenReleased();
    }

    private void takeOnward(Request request) {
        if (!node.isOpen()) {
            return;
        }
        CallJob job = calls.get(request.body().getLong(0));
        Payload bulk = node.payloads.lend(job, job.spec.length());
        if (job.id % 4 == 0) {
            request.park();
        }
        var unused = request.pull(0, bulk.buffer)
                .whenComplete((nothing, failure) -> context.clock.after(0, () -> {
                    if (failure == null) {
                        bulk.requireFilled(job.spec.length());
                        context.counts.add("sources offered onward", 1);
                    }
                    request.reply();
                    bulk.release();
                }));
    }
}
