package io.jlnet.o2ib.internal.device;

import static java.util.Objects.requireNonNull;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.internal.control.CmId;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.MemoryWindow;
import io.jlnet.o2ib.internal.verbs.QueuePair;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.internal.wire.Layout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the device holds for one connection: the queue pair, the message buffers and the keys that a peer may have.
 * Control jobs build and destroy it; the loop reads it in between.
 */
public final class QueuePairResources {
    private static final int INLINE_BYTES = 188;
    private static final int SGES = 4;
    private static final int MIN_SENDS = 8;
    private static final int MAX_WINDOWS = 64;

    private final Domain domain;
    private final CompletionQueues queues;
    private final CmId id;
    private final List<MemoryWindow> windows = new ArrayList<>();
    private final Set<MemoryRegion> sinkRegions = new HashSet<>();
    private CompletionQueues.@Nullable SharedQueue completionQueue;
    private @Nullable QueuePair queuePair;
    private @Nullable Pinned messages;
    private int depth;
    private int sends;
    private int pathMtu;
    private long queueBytes;
    private @Nullable String shortfall;

    public QueuePairResources(Domain domain, CompletionQueues queues, CmId id) {
        this.domain = domain;
        this.queues = queues;
        this.id = id;
    }

    /** Gets as near to a queue depth as the device allows. A failure leaves nothing but the id. */
    public void build(int wantedDepth) throws VerbsException, LnetException {
        try {
            buildParts(wantedDepth);
        } catch (VerbsException | LnetException e) {
            destroyParts();
            throw e;
        }
    }

    private void buildParts(int wantedDepth) throws VerbsException, LnetException {
        shortfall = null;
        createQueuePair(Math.min(wantedDepth, (domain.device.maxWorkRequests() - 2) / 2));
        if (shortfall == null && depth < wantedDepth) {
            shortfall = "a depth of " + depth + " for " + wantedDepth + ", which is the device's limit";
        }
        // Strictly ordered: the message that ends a transfer must not reach memory before its payload.
        messages = domain.allocate(
                2 * buffers() * Layout.MAX_MESSAGE, Verbs.Access.LOCAL_WRITE, false, "a connection's messages");
        while (!domain.config.windowsOnDemand() && windows.size() < maxWindows()) {
            windows.add(domain.verbs.allocateWindow(domain.handle));
        }
        pathMtu = domain.verbs.pathMtu(id.handle());
    }

    public int maxWindows() {
        return domain.protection == SinkProtection.WINDOW ? Math.min(2 * depth, MAX_WINDOWS) : 0;
    }

    /** Makes up to this many more windows, and throws only if it can make none. */
    public List<MemoryWindow> addWindows(int count) throws VerbsException {
        int before = windows.size();
        try {
            while (windows.size() < before + count) {
                windows.add(domain.verbs.allocateWindow(domain.handle));
            }
        } catch (VerbsException e) {
            if (windows.size() == before) {
                throw e;
            }
        }
        return List.copyOf(windows.subList(before, windows.size()));
    }

    /** No device attribute gives the real limits, so this retries with ever smaller capacities. */
    private void createQueuePair(int wantedDepth) throws VerbsException, LnetException {
        depth = wantedDepth;
        // A transfer takes a bind, a message and an invalidate, or a write and a message; longer ones post in parts.
        sends = Math.min(6 * depth + 16, domain.device.maxWorkRequests());
        int sges = Math.min(SGES, domain.device.maxSges());
        int inline = INLINE_BYTES;
        QueuePair.Capacity wanted = new QueuePair.Capacity(sends, buffers(), sges, inline);
        VerbsException refusal = null;
        while (true) {
            try {
                QueuePair.Capacity asked = new QueuePair.Capacity(sends, buffers(), sges, inline);
                tryQueuePair(asked);
                shortfall = refusal == null ? null : Shortfall.describe(wanted, asked, refusal);
                return;
            } catch (VerbsException e) {
                refusal = e;
                if (e.errno() != VerbsException.EINVAL && e.errno() != VerbsException.ENOMEM) {
                    throw e;
                } else if (inline > 0) {
                    inline = inline > 64 ? 64 : 0;
                } else if (sges > 1) {
                    sges /= 2;
                } else if (sends > Math.max(buffers(), MIN_SENDS)) {
                    sends = Math.max(sends / 2, MIN_SENDS);
                } else if (depth > Layout.MIN_DEPTH) {
                    depth = Math.max(depth / 2, Layout.MIN_DEPTH);
                } else {
                    throw e;
                }
            }
        }
    }

    private void tryQueuePair(QueuePair.Capacity wanted) throws VerbsException, LnetException {
        queueBytes = QueueMemory.ofQueuePair(wanted, domain.budget.pages);
        domain.budget.reserve(queueBytes, "a queue pair");
        try {
            completionQueue = queues.reserve(entries());
            queuePair = domain.verbs.createQueuePair(id.handle(), domain.handle, completionQueue.handle, wanted);
        } finally {
            if (queuePair == null) {
                releaseQueueSpace();
            }
        }
    }

    private void releaseQueueSpace() {
        domain.budget.release(queueBytes);
        if (completionQueue != null) {
            queues.release(completionQueue, entries());
            completionQueue = null;
        }
    }

    private int entries() {
        return sends + buffers();
    }

    /**
     * Registers exactly these bytes for remote writes, until {@link #deregisterSink} or {@link #destroy}. The caller
     * charges them to the budget, and keeps them reachable.
     */
    public MemoryRegion registerSink(ByteBuffer bytes) throws VerbsException {
        // Not relaxed: on some mlx5 cards that would bypass the kernel's cache of keys, at a firmware command each.
        MemoryRegion region = domain.verbs.register(domain.handle, bytes, Verbs.Access.REMOTE_WRITE);
        sinkRegions.add(region);
        return region;
    }

    public void deregisterSink(MemoryRegion region) {
        if (sinkRegions.remove(region)) {
            domain.verbs.deregister(region);
        }
    }

    /** Frees all of it, the id too. Afterwards the device can reach no memory of this connection's. */
    public void destroy() {
        destroyParts();
        id.destroy();
    }

    private void destroyParts() {
        // Windows first: one that is still bound holds on to its queue pair.
        windows.forEach(domain.verbs::deallocateWindow);
        windows.clear();
        if (queuePair != null) {
            domain.verbs.destroyQueuePair(id.handle());
            queuePair = null;
            releaseQueueSpace();
        }
        sinkRegions.forEach(domain.verbs::deregister);
        if (messages != null) {
            messages.close();
            messages = null;
        }
    }

    /** Says how and why the queue pair is smaller than was wanted, or returns null. */
    public @Nullable String shortfall() {
        return shortfall;
    }

    public int depth() {
        return depth;
    }

    /** Returns the number of receive buffers, which is also that of the send buffers that follow them. */
    public int buffers() {
        return 2 * depth + 2;
    }

    /** Returns the send slots that may be used, which is no more than were reserved in the completion queue. */
    public int sends() {
        return Math.min(sends, queuePair().capacity().sends());
    }

    public QueuePair queuePair() {
        return requireNonNull(queuePair);
    }

    public Pinned messages() {
        return requireNonNull(messages);
    }

    public List<MemoryWindow> windows() {
        return windows;
    }

    public int pathMtu() {
        return pathMtu;
    }
}
