package io.jlnet.o2ib.internal.device;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.o2ib.internal.control.ControlPlane;
import io.jlnet.o2ib.internal.verbs.Verbs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@link Slot}s, made as they are needed. Sources and sinks have a pool each, since a sink holds its slot until the
 * peer, which may need one too, has written it.
 */
public final class SlotPool<T extends Linked<T> & SlotPool.User> {
    private static final int MAX_SLOTS = 64;
    private static final int MAX_PER_PEER = 8;
    /** One pool takes at most this fraction of the pinned-memory budget. */
    private static final int BUDGET_SHARE = 8;

    /** A transfer that needs a slot. It stops waiting by leaving the queue that it is in. */
    public interface User {
        Nid peer();

        void onSlot(Slot slot);

        void onNoMemory(Fault why);
    }

    private final Domain domain;
    private final ControlPlane control;
    private final Verbs.Access access;
    private final int minSlots;
    private final int maxSlots;
    private final int maxPerPeer;
    private final List<Slot> slots = new ArrayList<>();
    private final LinkedQueue<T> waiting = new LinkedQueue<>();
    /** For control jobs. May include a slot that is not yet in {@link #slots}. */
    private final List<Pinned> made = new ArrayList<>();

    private boolean growing;
    private boolean granting;

    public SlotPool(Domain domain, ControlPlane control, boolean forSinks) {
        this.domain = domain;
        this.control = control;
        this.access = forSinks ? domain.sinkAccess() : Verbs.Access.READ_ONLY;
        this.minSlots = forSinks ? 2 : 1;
        this.maxSlots = (int) Math.max(minSlots, Math.min(MAX_SLOTS, domain.budget.limit() / BUDGET_SHARE / Node.MTU));
        // So that a peer which stalls cannot hold them all.
        this.maxPerPeer = Math.max(1, Math.min(MAX_PER_PEER, maxSlots / 2));
    }

    public void request(T user) {
        waiting.add(user);
        grant();
    }

    public void release(Slot slot) {
        slot.taken = false;
        grant();
    }

    private void grant() {
        if (granting) {
            return;
        }
        granting = true;
        try {
            for (T user; (user = firstWithinShare()) != null; ) {
                Slot slot = freeSlotFor(user.peer());
                if (slot == null) {
                    grow();
                    return;
                }
                waiting.remove(user);
                slot.assignTo(user.peer());
                user.onSlot(slot);
            }
        } finally {
            granting = false;
        }
    }

    private @Nullable T firstWithinShare() {
        Nid full = Nid.ANY;
        for (T user = waiting.peek(); user != null; user = user.next()) {
            if (!user.peer().equals(full) && heldBy(user.peer()) < maxPerPeer) {
                return user;
            }
            full = user.peer();
        }
        return null;
    }

    private int heldBy(Nid peer) {
        int held = 0;
        for (int i = 0; i < slots.size(); i++) {
            held += slots.get(i).taken && slots.get(i).peer.equals(peer) ? 1 : 0;
        }
        return held;
    }

    /** Prefers one that the peer had last, which needs no wiping. */
    private @Nullable Slot freeSlotFor(Nid peer) {
        Slot best = null;
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            if (!slot.taken && (best == null || slot.peer.equals(peer))) {
                best = slot;
            }
        }
        return best;
    }

    private void grow() {
        if (!growing && (slots.size() < minSlots || (slots.size() < maxSlots && hasMemoryToSpare()))) {
            growing = true;
            control.submit(this::makeSlot, this::onGrown, this::onCannotGrow);
        }
    }

    /** Slots are never freed, so those of several interfaces must leave memory for new connections. */
    private boolean hasMemoryToSpare() {
        return domain.budget.used() + Node.MTU <= domain.budget.limit() / 2;
    }

    private Pinned makeSlot() throws LnetException {
        Pinned pinned =
                domain.allocate(Node.MTU, access, domain.config.relaxedOrdering(), "copying an unregistered buffer");
        made.add(pinned);
        return pinned;
    }

    private void onGrown(Pinned pinned) {
        growing = false;
        slots.add(new Slot(pinned));
        grant();
    }

    private void onCannotGrow(Fault why) {
        growing = false;
        for (T user; slots.isEmpty() && (user = waiting.poll()) != null; ) {
            user.onNoMemory(why);
        }
    }

    /** In a control job, after every connection is destroyed. */
    public void close() {
        made.forEach(Pinned::close);
    }
}
