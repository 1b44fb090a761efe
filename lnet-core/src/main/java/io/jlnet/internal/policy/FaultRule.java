package io.jlnet.internal.policy;

import io.jlnet.internal.wire.Header;
import io.jlnet.internal.wire.MessageType;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import java.time.Duration;

/**
 * Which incoming messages to drop or delay, for a test: one in every {@code rate}, or one in every interval.
 *
 * @param portals a bit for each portal, or 0 for all. With any bit, only a PUT or a GET matches
 * @param types a bit for each {@link MessageType#code}
 * @param latency zero for a rule that drops
 */
public record FaultRule(
        NidList source, NidList destination, long portals, int types, int rate, Duration interval, Duration latency) {
    public static final int REQUESTS = 1 << MessageType.PUT.code | 1 << MessageType.GET.code;

    public FaultRule {
        if (rate < 0 || (rate == 0) == interval.isZero()) {
            throw new IllegalArgumentException("a rule has either a rate of 1 or more, or an interval");
        }
        types &= portals == 0 ? types : REQUESTS;
        if (types == 0) {
            throw new IllegalArgumentException("only a PUT or a GET has a portal");
        }
    }

    public boolean drops() {
        return latency.isZero();
    }

    public boolean matches(Header header) {
        return (types & 1 << header.type.code) != 0
                && (portals == 0
                        || (header.portal >= 0 && header.portal < Node.PORTALS && (portals & 1L << header.portal) != 0))
                && source.contains(header.source)
                && destination.contains(header.destination);
    }
}
