package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.internal.protocol.policy.HealthError;
import io.jlnet.internal.protocol.status.FaultStatus;
import io.jlnet.internal.protocol.status.Traffic;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Nid;
import java.util.List;

/** The state of one {@link FaultRule}. It hits at a random point in each round, so periodic traffic cannot avoid it. */
final class InjectedFault {
    final FaultRule rule;

    private final Engine engine;
    private final LinkedQueue<Inbound> held = new LinkedQueue<>();
    private final Timer release = new Timer(this::release);
    private Traffic hit = new Traffic();
    private long matched;
    /** This and {@code due} count matched messages for a rule with a rate, and are loop times otherwise. */
    private long roundEnd;

    private long due;
    private boolean retired;

    InjectedFault(Engine engine, FaultRule rule) {
        this.engine = engine;
        this.rule = rule;
        reset();
    }

    void reset() {
        hit = new Traffic();
        matched = 0;
        if (rule.choice() == FaultRule.Choice.ONE_PER_ROUND) {
            beginRound(position());
        }
    }

    private long position() {
        return rule.rate() > 0 ? matched : engine.loop.now();
    }

    private void beginRound(long start) {
        long length = rule.rate() > 0 ? rule.rate() : rule.interval().toNanos();
        due = start + engine.loop.random().nextLong(length);
        roundEnd = start + length;
    }

    boolean hits(Header header, Nid at) {
        if (!rule.matches(header, at)) {
            return false;
        }
        boolean chosen = switch (rule.choice()) {
            case ONE_PER_ROUND -> isDue();
            case RANDOM -> isDrawn();
            case ALL -> true;
        };
        matched++;
        if (chosen) {
            hit.count(header.type, header.payloadLength);
        }
        return chosen;
    }

    /** As in the kernel, the chance is a half for an even number of seconds, more for an odd one, and 1 for 1 s. */
    private boolean isDrawn() {
        long seconds = Math.max(1, rule.interval().toSeconds());
        return engine.loop.random().nextLong(seconds) >= seconds / 2;
    }

    private boolean isDue() {
        long here = position();
        if (here - due < 0) {
            return false;
        }
        beginRound(here - roundEnd < 0 ? roundEnd : here + 1);
        return true;
    }

    /** Picks the error for an outgoing message that the rule has hit. */
    HealthError drawError() {
        List<HealthError> errors = rule.errors().isEmpty() ? List.of(HealthError.values()) : rule.errors();
        return errors.get(engine.loop.random().nextInt(errors.size()));
    }

    void hold(IncomingMessage incoming) {
        incoming.delayedUntil = engine.loop.now() + rule.latency().toNanos();
        held.add(incoming);
        if (!release.isSet()) {
            engine.loop.schedule(release, rule.latency().toNanos());
        }
    }

    /** While it resumes one message, a link may finish other delayed ones or submit new ones. */
    private void release() {
        while (held.peek() instanceof IncomingMessage first) {
            long wait = first.delayedUntil - engine.loop.now();
            if (wait > 0 && !retired) {
                engine.loop.schedule(release, wait);
                return;
            }
            held.remove(first);
            first.dispatchDelayed();
        }
    }

    void retire() {
        retired = true;
        engine.loop.schedule(release, 0);
    }

    FaultStatus status() {
        return new FaultStatus(rule, matched, hit.copy());
    }
}
