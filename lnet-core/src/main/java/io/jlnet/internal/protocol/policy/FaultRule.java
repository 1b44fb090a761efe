package io.jlnet.internal.protocol.policy;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import java.time.Duration;
import java.util.List;

/**
 * Which messages to drop or delay, for a test: one in every {@code rate}, or one in every interval.
 *
 * @param local the interfaces of this node that the message comes in by, or leaves by
 * @param portals a bit for each portal, or 0 for all. With any bit, only a PUT or a GET matches
 * @param types a bit for each {@link MessageType#code}
 * @param latency zero for a rule that drops
 * @param errors with any, the rule hits outgoing messages instead of incoming ones, and each fails with one of these
 */
public record FaultRule(
        NidList source,
        NidList destination,
        NidList local,
        long portals,
        int types,
        Choice choice,
        int rate,
        Duration interval,
        Duration latency,
        List<HealthError> errors) {
    public static final int REQUESTS = 1 << MessageType.PUT.code | 1 << MessageType.GET.code;

    /** Which of the matching messages are hit. */
    public enum Choice {
        ONE_PER_ROUND,
        /** Each with the same chance, which the interval gives. */
        RANDOM,
        /** Every one, incoming and outgoing. */
        ALL
    }

    public FaultRule {
        boolean neither = rate == 0 && interval.isZero();
        if (rate < 0 || (rate > 0 && !interval.isZero()) || (neither && choice != Choice.ALL)) {
            throw new IllegalArgumentException("a rule has either a rate of 1 or more, or an interval");
        }
        if (choice == Choice.RANDOM && interval.isZero()) {
            throw new IllegalArgumentException("a random rule has an interval, not a rate");
        }
        types &= portals == 0 ? types : REQUESTS;
        if (types == 0) {
            throw new IllegalArgumentException("only a PUT or a GET has a portal");
        }
        errors = List.copyOf(errors);
    }

    /** A rule for the incoming messages of every interface. */
    public FaultRule(
            NidList source,
            NidList destination,
            long portals,
            int types,
            int rate,
            Duration interval,
            Duration latency) {
        this(
                source,
                destination,
                NidList.parse("*"),
                portals,
                types,
                Choice.ONE_PER_ROUND,
                rate,
                interval,
                latency,
                List.of());
    }

    public boolean drops() {
        return latency.isZero();
    }

    public boolean hitsIncoming() {
        return errors.isEmpty() || choice == Choice.ALL;
    }

    public boolean hitsOutgoing() {
        return !errors.isEmpty() || choice == Choice.ALL;
    }

    public boolean matches(Header header, Nid at) {
        return (types & 1 << header.type.code) != 0
                && (portals == 0
                        || (header.portal >= 0 && header.portal < Node.PORTALS && (portals & 1L << header.portal) != 0))
                && source.contains(header.source)
                && destination.contains(header.destination)
                && local.contains(at);
    }
}
