package io.jlnet.internal.ops.control.selftest;

import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.selftest.load.Plan;
import io.jlnet.internal.ops.selftest.wire.Check;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.lnet.Node;
import java.time.Duration;

/** Reads the arguments of {@code selftest start}. */
public final class SelftestArguments {
    private static final int DEFAULT_CONCURRENCY = 8;
    private static final int MAX_SECONDS = 7 * 24 * 3600;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(3);

    private SelftestArguments() {}

    /** Throws for what a node would refuse. Returns the size of a transfer, which is 0 for a ping. */
    public static int validate(Request request) {
        return plan(request).workload().size();
    }

    static Plan plan(Request request) {
        request.allowOnly("to", "test", "size", "concurrency", "seconds", "warm-up", "check", "timeout");
        if (!request.has("to")) {
            throw new IllegalArgumentException("--to is missing: name the NIDs to test against");
        }
        Kind kind = request.choice("test", Kind.READ);
        Check check = request.choice("check", Check.NONE);
        long size = request.has("size") ? Sizes.parse(request.text("size")) : Node.MTU;
        return new Plan(
                request.nids("to").stream().distinct().toList(),
                kind == Kind.PING ? Workload.PING : new Workload(kind, Workload.requireSize(size), check),
                request.number("concurrency", DEFAULT_CONCURRENCY),
                request.seconds("warm-up", Duration.ofSeconds(1), true, MAX_SECONDS),
                request.seconds("seconds", Duration.ofSeconds(10), false, MAX_SECONDS),
                request.has("timeout") ? request.timeout() : TIMEOUT,
                request.has("timeout") ? request.timeout() : JOIN_TIMEOUT);
    }
}
