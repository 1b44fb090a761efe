package io.jlnet.o2ib.internal.device;

import io.jlnet.internal.runtime.memory.DirectMemory;
import io.jlnet.internal.runtime.memory.Pages;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.MemoryWindow;
import io.jlnet.o2ib.internal.verbs.QueuePair;
import io.jlnet.o2ib.internal.verbs.ReceiveBatch;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes one memory window and binds it, since a device may advertise windows and refuse them. A ConnectX-3 with SR-IOV
 * on does. The bind runs on a queue pair that is connected to itself, and sends no packet.
 */
public final class WindowProbe {
    private static final Logger LOG = LoggerFactory.getLogger(WindowProbe.class);
    private static final int BYTES = 64;
    /** Takes some tens of milliseconds. A bind takes microseconds. */
    private static final int POLLS = 200_000;

    private final Verbs verbs;
    private final Device device;
    private final boolean relaxedOrdering;

    /** Frees what the probe has created, in reverse order. */
    private final ArrayDeque<Runnable> undo = new ArrayDeque<>();

    private WindowProbe(Verbs verbs, Device device, boolean relaxedOrdering) {
        this.relaxedOrdering = relaxedOrdering;
        this.verbs = verbs;
        this.device = device;
    }

    /** In a control job. Returns the mode to use on the device of a local address, which is never {@code AUTO}. */
    public static SinkProtection choose(Verbs verbs, Device device, int address, NetConfig config, Pages pages)
            throws LnetException {
        SinkProtection wanted = config.sinkProtection();
        if (wanted == SinkProtection.AUTO && !device.hasExactWindows()) {
            return SinkProtection.REGISTRATION;
        }
        if (wanted != SinkProtection.AUTO && wanted != SinkProtection.WINDOW) {
            return wanted;
        }
        String refusal = device.hasWindows()
                ? new WindowProbe(verbs, device, config.relaxedOrdering()).refusal(address, pages)
                : "has no type 2 memory windows";
        if (refusal == null) {
            return SinkProtection.WINDOW;
        }
        if (wanted == SinkProtection.WINDOW) {
            throw new LnetException(Reason.BAD_ARGUMENT, device.name() + " " + refusal);
        }
        LOG.info("{} {}, so each transfer's sink is registered by itself", device.name(), refusal);
        return SinkProtection.REGISTRATION;
    }

    /** Returns null unless the device has refused a window or its bind. */
    private @Nullable String refusal(int address, Pages pages) throws LnetException {
        ByteBuffer memory = DirectMemory.allocate(BYTES, pages);
        try {
            return tryWindow(address, memory);
        } catch (VerbsException e) {
            // A port that is down, say, tells nothing about binds.
            LOG.debug("Could not try a memory window on {}", device.name(), e);
            return null;
        } finally {
            undo.forEach(Runnable::run);
            Reference.reachabilityFence(memory);
        }
    }

    private @Nullable String tryWindow(int address, ByteBuffer memory) throws VerbsException {
        long domain;
        try {
            domain = verbs.allocateDomain(device);
        } catch (VerbsException e) {
            // Windows that it then refused would fail every connection.
            return "could not be tried with a memory window (" + e.getMessage() + ")";
        }
        undo.push(() -> verbs.deallocateDomain(domain));
        MemoryWindow window;
        try {
            window = verbs.allocateWindow(domain);
        } catch (VerbsException e) {
            return "refuses memory windows (" + e.getMessage() + ")";
        }
        try {
            MemoryRegion region = verbs.register(domain, memory, Verbs.Access.WINDOW_BIND, relaxedOrdering);
            undo.push(() -> verbs.deregister(region));
            return tryBind(address, domain, window, region);
        } finally {
            // Before its queue pair, which a bound window holds on to.
            verbs.deallocateWindow(window);
        }
    }

    private @Nullable String tryBind(int address, long domain, MemoryWindow window, MemoryRegion region)
            throws VerbsException {
        long channel = verbs.createChannel(device);
        undo.push(() -> verbs.destroyChannel(channel));
        long queue = verbs.createCompletionQueue(device, channel, 2);
        undo.push(() -> verbs.destroyCompletionQueue(queue));
        long id = verbs.createId();
        undo.push(() -> verbs.destroyId(id));
        verbs.bind(id, address, 0);
        QueuePair queuePair = verbs.createQueuePair(id, domain, queue, new QueuePair.Capacity(1, 1, 1, 0));
        undo.push(() -> verbs.destroyQueuePair(id));
        verbs.connectToItself(id);

        SendBatch bind = new SendBatch();
        bind.addBind(0, window, MemoryWindow.keyAfter(window.firstKey()), region, region.address(), BYTES);
        bind.signalLast();
        if (verbs.post(queuePair.handle(), new ReceiveBatch(), bind) != 1) {
            return "refuses to bind a memory window";
        }
        Completions done = new Completions();
        for (int i = 0; i < POLLS; i++) {
            if (verbs.poll(queue, done) > 0) {
                return done.status(0) == Completions.SUCCESS
                        ? null
                        : "fails the bind of a memory window, with status " + done.status(0);
            }
        }
        throw new VerbsException("binding a window", VerbsException.ETIMEDOUT, "no completion");
    }
}
