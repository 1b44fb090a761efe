package io.jlnet.o2ib.internal.connection;

import io.jlnet.internal.collect.LinkedQueue;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.memory.PinBudget;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;

/** Charges per-transfer registrations to a node's budget. One that does not fit waits for the others to end. */
public final class Registrations {
    /** What further registrations leave free, for the slot or the connection that the earlier ones may depend on. */
    private static final int HEADROOM = Node.MTU;

    private final PinBudget budget;
    private final LinkedQueue<Exchange> waiting = new LinkedQueue<>();
    private int charged;

    public Registrations(PinBudget budget) {
        this.budget = budget;
    }

    void request(Exchange exchange) {
        waiting.add(exchange);
        grant();
    }

    void release(int bytes) {
        budget.release(bytes);
        charged--;
        grant();
    }

    private void grant() {
        for (Exchange first; (first = waiting.peek()) != null && !mustWait(first); ) {
            waiting.remove(first);
            try {
                budget.reserve(first.length, "a transfer");
            } catch (LnetException e) {
                first.onNoMemory(Fault.of(e));
                continue;
            }
            charged++;
            first.onCharged();
        }
    }

    private boolean mustWait(Exchange exchange) {
        return charged > 0 && exchange.length + HEADROOM > budget.limit() - budget.used();
    }
}
