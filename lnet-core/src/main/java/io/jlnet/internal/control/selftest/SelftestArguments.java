package io.jlnet.internal.control.selftest;

import io.jlnet.internal.control.message.Request;
import io.jlnet.internal.selftest.load.Plan;
import io.jlnet.internal.selftest.wire.Check;
import io.jlnet.internal.selftest.wire.Kind;
import io.jlnet.internal.selftest.wire.Workload;
import io.jlnet.lnet.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Reads the arguments of {@code selftest start}. */
public final class SelftestArguments {
    private static final int DEFAULT_CONCURRENCY = 8;
    private static final int MOST_SECONDS = 7 * 24 * 3600;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration GREETING = Duration.ofSeconds(3);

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
        Kind kind = choice(request, "test", Kind.READ);
        Check check = choice(request, "check", Check.NONE);
        long size = request.has("size") ? Sizes.parse(request.text("size")) : Node.MTU;
        return new Plan(
                request.nids("to").stream().distinct().toList(),
                kind == Kind.PING ? Workload.PING : new Workload(kind, Workload.requireSize(size), check),
                request.number("concurrency", DEFAULT_CONCURRENCY),
                request.seconds("warm-up", Duration.ofSeconds(1), true, MOST_SECONDS),
                request.seconds("seconds", Duration.ofSeconds(10), false, MOST_SECONDS),
                request.has("timeout") ? request.timeout() : TIMEOUT,
                request.has("timeout") ? request.timeout() : GREETING);
    }

    private static <T extends Enum<T>> T choice(Request request, String name, T otherwise) {
        if (!request.has(name)) {
            return otherwise;
        }
        List<String> words = new ArrayList<>();
        for (T value : otherwise.getDeclaringClass().getEnumConstants()) {
            if (value.name().equalsIgnoreCase(request.text(name))) {
                return value;
            }
            words.add(SelftestReport.word(value));
        }
        throw new IllegalArgumentException("--" + name + " is one of " + words + ", not '" + request.text(name) + "'");
    }
}
