package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.protocol.matching.Portal;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/** Decides where each incoming message goes. */
final class Receiver {
    private static final int MAX_POOLED = 4096;

    private final Engine engine;
    private final Portal[] portals =
            Stream.generate(Portal::new).limit(Node.PORTALS).toArray(Portal[]::new);
    private final List<LinkedQueue<Inbound>> held =
            Stream.generate(LinkedQueue<Inbound>::new).limit(Node.PORTALS).toList();
    private @Nullable IncomingMessage pool;
    private int pooled;
    private final LinkedQueue<Inbound> unmatched = new LinkedQueue<>();
    private final Queue<Runnable> changes = new MpscUnboundedAtomicArrayQueue<>(64);
    private final Runnable applyChanges = this::applyChanges;
    private final Task retry = Task.of(this::retryHeld);
    /** One bit for each portal. */
    private long lazy;

    private long changed;
    private long beingRetried;

    Receiver(Engine engine) {
        this.engine = engine;
    }

    IncomingMessage newIncoming() {
        IncomingMessage incoming = pool;
        if (incoming == null) {
            return new IncomingMessage(engine);
        }
        pool = incoming.nextInPool;
        incoming.nextInPool = null;
        pooled--;
        return incoming;
    }

    void recycle(IncomingMessage incoming) {
        if (pooled < MAX_POOLED) {
            incoming.nextInPool = pool;
            pool = incoming;
            pooled++;
        }
    }

    /**
     * Callable from any thread. The change applies before any request that is sent after this returns. The loop's own
     * queue would not ensure that: a request can arrive after the loop has run that queue and before it polls the
     * drivers.
     */
    void change(Runnable change) {
        if (engine.loop.isCurrent()) {
            engine.loop.runInline(change);
        } else {
            engine.loop.enqueue(changes, change);
            engine.loop.execute(applyChanges);
        }
    }

    private void applyChanges() {
        for (Runnable change; (change = changes.poll()) != null; ) {
            change.run();
        }
    }

    Verdict dispatch(IncomingMessage incoming) {
        Header header = incoming.header;
        Nid local = incoming.local().nid;
        if (!header.destination.equals(local) && local != Nid.LO) {
            if (header.destination.net().equals(local.net()) || incoming.direct) {
                return Verdict.FATAL;
            }
            // The kernel disconnects on a message for its own NID on another net. We only drop it, since the sender may
            // not know whose NID that is.
            return engine.forwarder.isOn()
                            && local.port() < 0
                            && engine.interfaces.find(header.destination) == null
                            && header.destination != Nid.ANY
                            && !header.destination.net().equals(Net.LO)
                    ? engine.forwarder.admit(incoming)
                    : incoming.drop();
        }
        boolean routed = local != Nid.LO && !header.source.net().equals(local.net());
        if (routed
                && engine.settings.isOn(Setting.DROP_ASYM_ROUTE)
                && !engine.paths.routes.leadsTo(incoming.sender, header.source.net())) {
            return incoming.drop();
        }
        if (header.type == MessageType.ACK || header.type == MessageType.REPLY) {
            Operation asked = engine.responses.find(header);
            return asked != null && asked.isAnsweredBy(header, incoming.sender)
                    ? incoming.acceptFor(asked)
                    : incoming.drop();
        }
        if (header.portal < 0
                || header.portal >= Node.PORTALS
                || header.source == Nid.ANY
                || !engine.admission.admitsRequest(incoming)) {
            return incoming.drop();
        }
        if (header.portal != 0) {
            engine.paths.noteUse(incoming.path());
            engine.noteContact(incoming.remote());
        } else if (header.type == MessageType.PUT) {
            engine.observer.expectPush(header);
        } else {
            engine.observer.expectPing(local.net());
        }
        applyChanges();
        // If an entry has just been attached, the requests deferred earlier match first.
        boolean mustQueue = ((changed | beingRetried) & 1L << header.portal) != 0 && header.type == MessageType.PUT;
        Verdict verdict = mustQueue ? Verdict.LATER : match(incoming);
        if (verdict == Verdict.LATER) {
            held.get(header.portal).add(incoming);
        }
        return verdict;
    }

    private Verdict match(IncomingMessage incoming) {
        Header header = incoming.header;
        if (portals[header.portal].match(header, engine.peers) instanceof ReusableMatchEntry entry) {
            return entry.place(incoming) ? incoming.acceptInto(entry) : incoming.drop();
        }
        return header.type == MessageType.PUT && (lazy & 1L << header.portal) != 0 ? Verdict.LATER : incoming.drop();
    }

    void attach(int portal, ReusableMatchEntry entry) {
        portals[portal].attach(entry);
        retryLater(portal);
    }

    void detach(int portal, ReusableMatchEntry entry) {
        portals[portal].detach(entry);
    }

    void detachAll() {
        Stream.of(portals).forEach(portal -> portal.entries().forEach(entry -> ((ReusableMatchEntry) entry).detach()));
    }

    void setLazy(int portal, boolean on) {
        lazy = on ? lazy | 1L << portal : lazy & ~(1L << portal);
        retryLater(portal);
    }

    private void retryLater(int portal) {
        if (!held.get(portal).isEmpty()) {
            changed |= 1L << portal;
            engine.loop.callBack(retry);
        }
    }

    private void retryHeld() {
        beingRetried = changed;
        changed = 0;
        for (; beingRetried != 0; beingRetried &= beingRetried - 1) {
            retryPortal(Long.numberOfTrailingZeros(beingRetried));
        }
    }

    /** While it resumes one message, a link may finish other deferred ones, or submit new ones for the next round. */
    private void retryPortal(int portal) {
        LinkedQueue<Inbound> queue = held.get(portal);
        for (int left = queue.size(); left > 0 && queue.poll() instanceof IncomingMessage incoming; left--) {
            Verdict verdict = match(incoming);
            if (verdict == Verdict.LATER) {
                unmatched.addFirst(incoming);
            } else {
                incoming.resume(verdict);
            }
        }
        retryLater(portal);
        for (Inbound each; (each = unmatched.poll()) != null; ) {
            queue.addFirst(each);
        }
    }
}
