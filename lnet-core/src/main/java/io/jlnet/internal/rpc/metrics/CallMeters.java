package io.jlnet.internal.rpc.metrics;

import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.runtime.collections.LongMap;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's {@link CallMeter}s. Each is made at its first call, and outlives its server or client, so that no count
 * falls. On the loop.
 */
public final class CallMeters {
    /** The label of what has no meter of its own. */
    public static final String OTHER = "(other)";

    /** For each side. A client's names may come from its own callers. */
    static final int MAX_METERS = 256;

    /** A node that reports its calls. */
    public interface Owner {
        CallMeters callMeters();
    }

    /** The meters of the clients, or of the servers. */
    public static final class Side {
        /** Beyond any operation. */
        private static final long UNKNOWN_OPERATION = 1L << 32;

        private final Map<String, LongMap<CallMeter>> byService = new HashMap<>();
        private final List<CallMeter> all = new ArrayList<>();
        private final String name;
        private final List<String> outcomes;
        private @Nullable CallMeter other;

        private Side(String name, Stream<String> outcomes) {
            this.name = name;
            this.outcomes = outcomes.toList();
        }

        public CallMeter of(String service, int operation) {
            return find(service, operation);
        }

        public CallMeter ofUnknownOperation(String service) {
            return find(service, UNKNOWN_OPERATION);
        }

        /** Also stands for whatever comes after the last meter is taken. */
        public CallMeter ofUnknownService() {
            if (other == null) {
                other = add(OTHER, OTHER);
            }
            return other;
        }

        private CallMeter find(String service, long operation) {
            LongMap<CallMeter> operations = byService.get(service);
            CallMeter meter = operations == null ? null : operations.get(operation);
            if (meter != null) {
                return meter;
            }
            if (all.size() >= MAX_METERS || service.equals(OTHER)) {
                return ofUnknownService();
            }
            meter = add(service, operation == UNKNOWN_OPERATION ? OTHER : Long.toString(operation));
            byService.computeIfAbsent(service, absent -> new LongMap<>()).put(operation, meter);
            return meter;
        }

        private CallMeter add(String service, String operation) {
            CallMeter meter = new CallMeter(name, service, operation, outcomes);
            all.add(meter);
            return meter;
        }
    }

    // The outcomes are in the order in which CountedCall numbers them.
    public final Side client = new Side(
            "client",
            Stream.concat(Stream.of(CallSample.OK), Stream.of(Reason.values()).map(Reason::code)));
    public final Side server = new Side(
            "server",
            Stream.of(ReplyStatus.values())
                    .map(status -> status.name().toLowerCase(Locale.ROOT).replace('_', '-')));

    /** For a node that reports none, returns meters that nobody reads. From any thread. */
    public static CallMeters of(Node node) {
        return node instanceof Owner owner ? owner.callMeters() : new CallMeters();
    }

    public List<CallSample> read() {
        return Stream.concat(server.all.stream(), client.all.stream())
                .map(CallMeter::read)
                .toList();
    }
}
