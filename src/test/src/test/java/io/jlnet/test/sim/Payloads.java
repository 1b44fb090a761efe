package io.jlnet.test.sim;

import io.jlnet.internal.runtime.memory.DirectMemory;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Makes one node's payloads from every kind of memory, and watches them after their release. */
final class Payloads {
    private final Incarnation node;
    private final SimulationContext context;
    /** Ends the watch on one payload, and gives its memory back. */
    private final Set<Runnable> watches = new LinkedHashSet<>();

    private int lent;

    Payloads(Incarnation node) {
        this.node = node;
        this.context = node.context;
    }

    Payload lend(Job job, int length) {
        List<Buffer> parts = new ArrayList<>();
        List<Buffer> pooled = new ArrayList<>();
        boolean gathered = context.random.oneIn(8);
        for (int left = length + 2 * Payload.GUARD, size; left > 0; left -= size) {
            size = gathered && parts.size() < 5 ? context.random.between(1, left) : left;
            parts.add(make(size, pooled));
        }
        lent++;
        return new Payload(context, job, node.buffers.gather(parts), payload -> {
            lent--;
            // This deregisters at once, so a device that comes late breaks a rule of the verbs.
            parts.stream().filter(part -> !pooled.contains(part)).forEach(Buffer::close);
            watch(payload, pooled);
        });
    }

    private Buffer make(int size, List<Buffer> pooled) {
        try {
            if (context.random.oneIn(2) && !node.loop.isCurrent()) {
                // Unaligned, but the same on every run: its place in a page decides how much is pinned.
                return node.buffers.register(
                        DirectMemory.allocate(size + 16, node.buffers.pages).slice(16, size));
            }
            if (!context.random.oneIn(3)) {
                pooled.add(node.buffers.allocate(size));
                return pooled.get(pooled.size() - 1);
            }
        } catch (LnetException e) {
            context.counts.add("buffers refused", 1);
        }
        return node.buffers.wrap(ByteBuffer.allocate(size));
    }

    private void watch(Payload payload, List<Buffer> pooled) {
        Runnable end = () -> {
            payload.requireUntouched();
            pooled.forEach(Buffer::close);
        };
        watches.add(end);
        if (!pooled.isEmpty()) {
            context.clock.after(context.random.spread(Clock.MILLI, 8 * Clock.SECOND), () -> {
                if (watches.remove(end)) {
                    end.run();
                }
            });
        }
    }

    int lent() {
        return lent;
    }

    void close() {
        watches.forEach(Runnable::run);
        watches.clear();
    }
}
