package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.protocol.credits.CreditPool;
import io.jlnet.internal.protocol.engine.RoutedMessage.Step;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.routing.RouterPool;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.internal.runtime.memory.DirectMemory;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each routed message a router buffer. If none is free, the link waits, within a limit. */
public final class Forwarder {
    private final List<RouterPool> pools = List.of(
            new RouterPool(0, Setting.TINY_BUFFERS),
            new RouterPool(RouterPool.SMALL, Setting.SMALL_BUFFERS),
            new RouterPool(Node.MTU, Setting.LARGE_BUFFERS));

    private final Engine engine;
    private final LinkedQueue<Inbound> ready = new LinkedQueue<>();
    private final Task resume = Task.of(this::resume);
    private final Timer stop = new Timer(this::stop);
    /** Stays true for a while after routing is turned off, since senders learn of that only later. */
    private boolean forwarding;

    Forwarder(Engine engine) {
        this.engine = engine;
    }

    public List<RouterPool> pools() {
        return pools;
    }

    boolean isOn() {
        return forwarding && !engine.closing;
    }

    public void applySettings() {
        if (engine.closing || engine.settings.isOn(Setting.ROUTING)) {
            forwarding = !engine.closing;
            engine.loop.cancel(stop);
        } else if (forwarding && !stop.isSet()) {
            // By then even a sender that gets no push has checked its gateway.
            engine.loop.schedule(
                    stop,
                    engine.settings
                            .seconds(Setting.ALIVE_ROUTER_CHECK_INTERVAL)
                            .plus(engine.settings.seconds(Setting.ROUTER_PING_TIMEOUT))
                            .toNanos());
        }
        resizePools();
    }

    private void stop() {
        forwarding = false;
        resizePools();
    }

    private void resizePools() {
        for (RouterPool pool : pools) {
            pool.resize(engine.settings.get(pool.count), isOn());
            for (Inbound next; (next = pool.credits.grant()) != null; ) {
                wake(next);
            }
        }
    }

    Verdict admit(IncomingMessage incoming) {
        RoutedMessage routedMessage = incoming.routedMessage();
        boolean isRequest = incoming.header.type == MessageType.PUT || incoming.header.type == MessageType.GET;
        if ((isRequest && !engine.admission.isSourcePossible(incoming)) || !routedMessage.address()) {
            return incoming.drop();
        }
        engine.paths.noteUse(incoming.path());
        CreditPool<Inbound> ofSender = incoming.remote().routerCredits;
        ofSender.resize(incoming.local().routerCreditsPerPeer());
        routedMessage.step = Step.WAITING_FOR_SENDER_CREDIT;
        return ofSender.acquire(incoming) && takeBufferCredit(routedMessage) ? fill(routedMessage) : Verdict.LATER;
    }

    private RouterPool poolOf(RoutedMessage routedMessage) {
        int length = routedMessage.incoming.header.payloadLength;
        return pools.get(length == 0 ? 0 : length <= RouterPool.SMALL ? 1 : 2);
    }

    private boolean takeBufferCredit(RoutedMessage routedMessage) {
        boolean granted = poolOf(routedMessage).credits.acquire(routedMessage.incoming);
        routedMessage.step = granted ? Step.READY : Step.WAITING_FOR_BUFFER_CREDIT;
        return granted;
    }

    private Verdict fill(RoutedMessage routedMessage) {
        IncomingMessage incoming = routedMessage.incoming;
        RouterPool pool = poolOf(routedMessage);
        Memory buffer = isOn() ? take(pool) : null;
        if (buffer != null) {
            routedMessage.step = Step.BUFFERED;
            incoming.memory = buffer;
            incoming.offset = 0;
            incoming.length = incoming.header.payloadLength;
            if (incoming.length > 0 && incoming.local().link().registrar() != null) {
                // An RDMA peer can write less than it announces, which would forward another peer's old data.
                DirectMemory.wipe(buffer.window(0, 0, incoming.length), incoming.length);
            }
            return Verdict.ACCEPT;
        }
        if (!isOn() || !pool.hasBuffersInUse()) {
            return incoming.drop();
        }
        wake(pool.credits.release());
        if (takeBufferCredit(routedMessage)) {
            wake(incoming);
        }
        return Verdict.LATER;
    }

    /**
     * Buffers are never freed, so each size gets one before any gets two. Otherwise one size could starve the other.
     */
    private @Nullable Memory take(RouterPool pool) {
        if (pool.isExhausted() && pool.hasBuffersInUse()) {
            pools.forEach(each -> each.allocateFirst(engine.buffers));
        }
        return pool.take(engine.buffers);
    }

    /** Returns a message's buffer and credits. The message must not be in a queue. */
    void release(RoutedMessage routedMessage) {
        Step was = routedMessage.step;
        RouterPool pool = poolOf(routedMessage);
        routedMessage.step = Step.NONE;
        if (was == Step.BUFFERED) {
            pool.giveBack(routedMessage.incoming.memory);
        }
        if (was.compareTo(Step.READY) >= 0) {
            wake(pool.release());
        }
        if (was.compareTo(Step.WAITING_FOR_BUFFER_CREDIT) >= 0
                && routedMessage.incoming.remote().routerCredits.release() instanceof IncomingMessage next
                && takeBufferCredit(next.routedMessage())) {
            wake(next);
        }
    }

    /** Resumes the link from a task, so that no driver is re-entered. */
    private void wake(@Nullable Inbound next) {
        if (next instanceof IncomingMessage incoming) {
            incoming.routedMessage().step = Step.READY;
            ready.add(incoming);
            engine.loop.callBack(resume);
        }
    }

    private void resume() {
        while (ready.poll() instanceof IncomingMessage incoming) {
            Verdict verdict = fill(incoming.routedMessage());
            if (verdict != Verdict.LATER) {
                incoming.resume(verdict);
            }
        }
    }
}
