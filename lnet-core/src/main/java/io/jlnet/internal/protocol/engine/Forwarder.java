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
import io.jlnet.internal.runtime.memory.DirectMemory;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each message that this node routes a buffer. With none to give, it has the link wait, within a limit. */
public final class Forwarder {
    private final List<RouterPool> pools = List.of(
            new RouterPool(0, Setting.TINY_BUFFERS),
            new RouterPool(RouterPool.SMALL, Setting.SMALL_BUFFERS),
            new RouterPool(Node.MTU, Setting.LARGE_BUFFERS));

    private final Engine engine;
    private final LinkedQueue<Inbound> ready = new LinkedQueue<>();
    private final Task resume = new Task(this::resume);

    Forwarder(Engine engine) {
        this.engine = engine;
    }

    public List<RouterPool> pools() {
        return pools;
    }

    boolean isOn() {
        return engine.settings.isOn(Setting.ROUTING) && !engine.closing;
    }

    public void applySettings() {
        for (RouterPool pool : pools) {
            pool.resize(engine.settings.get(pool.count), isOn());
            for (Inbound next; (next = pool.credits.grant()) != null; ) {
                wake(next);
            }
        }
    }

    Verdict admit(IncomingMessage arrival) {
        RoutedMessage transit = arrival.transit();
        boolean isRequest = arrival.header.type == MessageType.PUT || arrival.header.type == MessageType.GET;
        if ((isRequest && !engine.gate.isSourcePossible(arrival)) || !transit.address()) {
            return arrival.drop();
        }
        engine.paths.noteUse(arrival.path());
        CreditPool<Inbound> ofSender = arrival.remote().routerCredits;
        ofSender.resize(arrival.local().routerCreditsPerPeer());
        transit.step = Step.WAITING_FOR_SENDER_CREDIT;
        return ofSender.acquire(arrival) && takeBufferCredit(transit) ? fill(transit) : Verdict.LATER;
    }

    private RouterPool poolOf(RoutedMessage transit) {
        int length = transit.arrival.header.payloadLength;
        return pools.get(length == 0 ? 0 : length <= RouterPool.SMALL ? 1 : 2);
    }

    private boolean takeBufferCredit(RoutedMessage transit) {
        boolean granted = poolOf(transit).credits.acquire(transit.arrival);
        transit.step = granted ? Step.READY : Step.WAITING_FOR_BUFFER_CREDIT;
        return granted;
    }

    private Verdict fill(RoutedMessage transit) {
        IncomingMessage arrival = transit.arrival;
        RouterPool pool = poolOf(transit);
        Memory buffer = isOn() ? take(pool) : null;
        if (buffer != null) {
            transit.step = Step.BUFFERED;
            arrival.memory = buffer;
            arrival.offset = 0;
            arrival.length = arrival.header.payloadLength;
            if (arrival.length > 0 && arrival.local().link().registrar() != null) {
                // By RDMA a peer can write less than it says, and the rest would be another peer's message.
                DirectMemory.wipe(buffer.window(0, arrival.length), arrival.length);
            }
            return Verdict.ACCEPT;
        }
        if (!isOn() || !pool.isLending()) {
            return arrival.drop();
        }
        wake(pool.credits.release());
        if (takeBufferCredit(transit)) {
            wake(arrival);
        }
        return Verdict.LATER;
    }

    /** Buffers are kept, so each size gets one before any gets two: or one size could shut the other out for ever. */
    private @Nullable Memory take(RouterPool pool) {
        if (pool.isSpent() && pool.isLending()) {
            pools.forEach(each -> each.stock(engine.buffers));
        }
        return pool.take(engine.buffers);
    }

    /** Takes back all that a message holds. It is in no queue. */
    void release(RoutedMessage transit) {
        Step was = transit.step;
        RouterPool pool = poolOf(transit);
        transit.step = Step.NONE;
        if (was == Step.BUFFERED) {
            pool.give(transit.arrival.memory);
        }
        if (was.compareTo(Step.READY) >= 0) {
            wake(pool.release());
        }
        if (was.compareTo(Step.WAITING_FOR_BUFFER_CREDIT) >= 0
                && transit.arrival.remote().routerCredits.release() instanceof IncomingMessage next
                && takeBufferCredit(next.transit())) {
            wake(next);
        }
    }

    /** A link is resumed only with no driver on the stack. */
    private void wake(@Nullable Inbound next) {
        if (next instanceof IncomingMessage arrival) {
            arrival.transit().step = Step.READY;
            ready.add(arrival);
            engine.loop.callBack(resume);
        }
    }

    private void resume() {
        while (ready.poll() instanceof IncomingMessage arrival) {
            Verdict verdict = fill(arrival.transit());
            if (verdict != Verdict.LATER) {
                arrival.resume(verdict);
            }
        }
    }
}
