package io.jlnet.o2ib.internal.connection;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Charges per-transfer registrations to a node's budget. One that does not fit waits for the others to end. */
public final class Registrations {
    /** What additional registrations leave free, for a slot or a connection that earlier transfers may need. */
    private static final int HEADROOM = Node.MTU;

    private final PinBudget budget;
    private final LinkedQueue<RdmaTransfer> waiting = new LinkedQueue<>();
    /** The number of registrations that each peer holds. */
    private final Map<Nid, Integer> held = new HashMap<>();

    public Registrations(PinBudget budget) {
        this.budget = budget;
    }

    void request(RdmaTransfer transfer) {
        waiting.add(transfer);
        grant();
    }

    void release(Nid peer, int bytes) {
        budget.release(bytes);
        held.computeIfPresent(peer, (unused, count) -> count == 1 ? null : count - 1);
        grant();
    }

    private void grant() {
        for (RdmaTransfer first; (first = nextGrantable()) != null; ) {
            waiting.remove(first);
            try {
                budget.reserve(first.bytesToPin(), "a transfer");
            } catch (LnetException e) {
                first.onNoMemory(Fault.of(e));
                continue;
            }
            held.merge(first.peer(), 1, Integer::sum);
            first.onCharged();
        }
    }

    /** A peer with a registration leaves room for another peer's first, so that a stalled peer blocks no other. */
    private @Nullable RdmaTransfer nextGrantable() {
        long free = budget.limit() - budget.used();
        for (RdmaTransfer next = waiting.peek(); next != null; next = next.next()) {
            if (!held.containsKey(next.peer())) {
                return held.isEmpty() || next.bytesToPin() + HEADROOM <= free ? next : null;
            }
            if (next == waiting.peek() && next.bytesToPin() + HEADROOM + Node.MTU <= free) {
                return next;
            }
        }
        return null;
    }
}
