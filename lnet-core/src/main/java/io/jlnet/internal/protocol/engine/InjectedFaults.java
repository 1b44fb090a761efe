package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.internal.protocol.policy.HealthError;
import io.jlnet.internal.protocol.status.FaultStatus;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's rules for dropping, delaying and failing messages. Only the first rule that hits a message applies. */
public final class InjectedFaults {
    private static final int MAX_RULES = 1024;

    private final Engine engine;
    private final List<InjectedFault> faults = new ArrayList<>();

    /** Saves every message a look at the list. */
    private boolean none = true;

    InjectedFaults(Engine engine) {
        this.engine = engine;
    }

    public void add(FaultRule rule) {
        if (faults.size() == MAX_RULES) {
            throw new IllegalArgumentException("a node has at most " + MAX_RULES + " rules for faults");
        }
        faults.add(new InjectedFault(engine, rule));
        none = false;
    }

    /** Returns how many rules it removed. The messages that they were delaying proceed at once. */
    public int removeIf(Predicate<FaultRule> chosen) {
        List<InjectedFault> removed = matching(chosen);
        faults.removeAll(removed);
        none = faults.isEmpty();
        removed.forEach(InjectedFault::retire);
        return removed.size();
    }

    public void reset(Predicate<FaultRule> chosen) {
        matching(chosen).forEach(InjectedFault::reset);
    }

    private List<InjectedFault> matching(Predicate<FaultRule> chosen) {
        return faults.stream().filter(fault -> chosen.test(fault.rule)).toList();
    }

    public List<FaultStatus> status() {
        return faults.stream().map(InjectedFault::status).toList();
    }

    boolean drops(IncomingMessage incoming) {
        return firstToHit(incoming, true) != null;
    }

    /** If this returns true, the message is dispatched after the delay. */
    boolean delays(IncomingMessage incoming) {
        InjectedFault fault = firstToHit(incoming, false);
        if (fault != null) {
            fault.hold(incoming);
        }
        return fault != null;
    }

    private @Nullable InjectedFault firstToHit(IncomingMessage incoming, boolean dropping) {
        for (int i = 0; !none && i < faults.size(); i++) {
            InjectedFault fault = faults.get(i);
            if (fault.rule.drops() == dropping
                    && fault.rule.hitsIncoming()
                    && fault.hits(incoming.header, incoming.local().nid)) {
                return fault;
            }
        }
        return null;
    }

    /** Returns the error to simulate for a message that is about to be sent, or null. */
    @Nullable
    HealthError errorFor(Message message) {
        for (int i = 0; !none && i < faults.size(); i++) {
            InjectedFault fault = faults.get(i);
            if (fault.rule.hitsOutgoing()
                    && !message.header.destination.equals(Nid.LO)
                    && fault.hits(message.header, message.local().nid)) {
                return fault.drawError();
            }
        }
        return null;
    }
}
