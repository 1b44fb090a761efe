package io.jlnet.test.sim;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.Service;
import io.jlnet.rpc.ServiceException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Serves {@link CallJob}s on one node, and tells each of its execution. */
final class CheckedService {
    static final String NAME = "checked";
    static final int INLINE = 0;
    static final int HANDLED = 1;

    private final Incarnation node;
    private final World world;
    private final Map<Long, CallJob> calls;

    CheckedService(Incarnation node, Map<Long, CallJob> calls) {
        this.node = node;
        this.world = node.world;
        this.calls = calls;
    }

    Service describe() {
        Service service = Service.named(NAME)
                .withExecutor(node::inBackground)
                .with(HANDLED, this::handle)
                .withInline(INLINE, (request, reply) -> {
                    execute(request);
                    reply.put(request);
                });
        return world.hasDefaults
                ? service
                : service.withQuotas(world.dice.pick(4, 512, 512), world.dice.pick(2, 128, 128))
                        .withReplyCacheBytes(world.dice.pick(0, 2048, 1 << 24, 1 << 24));
    }

    private CallJob execute(ByteBuffer body) {
        CallJob job = calls.get(body.getLong(body.position()));
        job.onArrival();
        job.requireBody(body);
        return job;
    }

    private void handle(Request request) {
        CallJob job = execute(request.body());
        long longest = job.order.plain() ? Clock.MILLI : 2 * Clock.SECOND;
        world.clock.after(world.dice.spread(Clock.MICRO, longest), () -> {
            if (!job.hasBulk()) {
                request.reply(request.body());
            } else if (node.isOpen()) {
                move(job, request);
            }
        });
    }

    private void move(CallJob job, Request request) {
        Payload bulk = node.payloads.lend(job, job.order.length());
        boolean pull = job.order.kind() == Order.Kind.PULL;
        CompletableFuture<Void> moved = pull ? request.pull(0, bulk.buffer) : request.push(0, bulk.fill().buffer);
        // Through the clock, since a future would swallow what this throws.
        var unused = moved.whenComplete((nothing, failure) -> world.clock.after(0, () -> {
            if (failure == null) {
                bulk.requireFilled(job.order.length());
                request.reply(request.body());
            } else {
                boolean corrupt = ((LnetException) failure).reason() == Reason.BAD_CHECKSUM;
                world.require(!corrupt, Check.BYTES, () -> "the bulk of " + job + " failed with " + failure);
                request.fail(new ServiceException(1, "the bulk failed: " + failure.getMessage()));
            }
            bulk.release();
        }));
    }
}
