package io.jlnet.internal.driver.lo;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code 0@lo}: copies each message from its source to its destination within the node. */
public final class LoopbackLink implements Link {
    private static final Fault WITHDRAWN = new Fault(Reason.CANCELLED, "the sender took the message back");

    private final InboundSource inbounds;
    private final Scheduler scheduler;
    private final LinkedQueue<Outbound> queued = new LinkedQueue<>();
    private final IdentityHashMap<Inbound, Outbound> heldByInbound = new IdentityHashMap<>();
    private final IdentityHashMap<Outbound, Inbound> heldByMessage = new IdentityHashMap<>();
    private final Task flush = Task.of(this::flush);
    private final Inbound.Resumer resumer = this::resume;

    public LoopbackLink(LinkHost host, Scheduler scheduler) {
        this.inbounds = host.inboundsFrom(Nid.LO);
        this.scheduler = scheduler;
    }

    @Override
    public void start() {}

    @Override
    public void send(Outbound message) {
        queued.add(message);
        scheduler.atEndOfStep(flush);
    }

    private void flush() {
        Outbound message;
        for (int left = queued.size(); left > 0 && (message = queued.poll()) != null; left--) {
            Inbound inbound = inbounds.next();
            inbound.header.copyFrom(message.header);
            Inbound.Verdict verdict = inbound.submit(resumer);
            if (verdict == Inbound.Verdict.LATER) {
                heldByInbound.put(inbound, message);
                heldByMessage.put(message, inbound);
            } else {
                deliver(message, inbound, verdict);
            }
        }
    }

    private void resume(Inbound inbound, Inbound.Verdict verdict) {
        Outbound message = requireNonNull(heldByInbound.remove(inbound));
        heldByMessage.remove(message);
        deliver(message, inbound, verdict);
    }

    private static void deliver(Outbound message, Inbound inbound, Inbound.Verdict verdict) {
        Fault failure = null;
        try {
            if (verdict == Inbound.Verdict.ACCEPT) {
                inbound.memory.copyFrom(inbound.offset, message.memory, message.offset, inbound.length);
            }
        } catch (RuntimeException e) {
            failure = Fault.ofMemory(e);
        }
        inbound.finish(failure);
        if (failure == null) {
            message.sent();
        } else {
            message.failed(failure, true);
        }
    }

    @Override
    public boolean withdraw(Outbound message) {
        Inbound held = heldByMessage.remove(message);
        if (held == null) {
            return queued.remove(message);
        }
        heldByInbound.remove(held);
        held.finish(WITHDRAWN);
        return true;
    }

    @Override
    public @Nullable Fault waitReason(Nid peer) {
        return null;
    }

    @Override
    public boolean carriesOwnTraffic() {
        return true;
    }

    @Override
    public List<Listing> connections() {
        return List.of();
    }

    @Override
    public List<Listing> peers() {
        return List.of();
    }

    @Override
    public void close(Runnable done) {
        List<Outbound> left = new ArrayList<>(heldByMessage.keySet());
        left.forEach(this::withdraw);
        for (Outbound message; (message = queued.poll()) != null; ) {
            left.add(message);
        }
        Fault closed = new Fault(Reason.SHUT_DOWN, "the node was closed");
        left.forEach(message -> message.failed(closed, false));
        done.run();
    }
}
