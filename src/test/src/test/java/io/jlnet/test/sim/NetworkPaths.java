package io.jlnet.test.sim;

import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.Medium;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ways between addresses, for both drivers: how long each takes, and which are cut. */
final class NetworkPaths implements Medium {
    /** Some of the ways, in both directions. */
    interface Ways {
        boolean include(int one, int other);
    }

    private static final int LONGEST_SHORT_PACKET = 1000;

    final FakeFabric fabric;
    /** Null where bytes take no time. */
    final LinkRate rate;

    private final SimulationContext context;
    private final long usualLatency;
    private final List<Ways> cut = new ArrayList<>();
    private final List<Ways> slow = new ArrayList<>();
    private final List<Ways> narrow = new ArrayList<>();
    private final Map<Long, Long> lastArrivals = new HashMap<>();
    private final List<Runnable> held = new ArrayList<>();

    NetworkPaths(SimulationContext context, LinkRate rate) {
        this.context = context;
        this.rate = rate;
        // A connection has one packet under way, so a longer latency would limit it before the rate does.
        this.usualLatency = context.random.spread(2 * Clock.MICRO, (rate == null ? 200 : 10) * Clock.MICRO);
        this.fabric = new FakeFabric(context.random.pick(List.of(DeviceProfile.values())), this);
    }

    static int addressOf(Nid nid) {
        return (int) nid.toLong();
    }

    /** Returns what mends them. */
    Runnable cut(Ways ways) {
        cut.add(ways);
        return () -> {
            cut.remove(ways);
            List<Runnable> again = List.copyOf(held);
            held.clear();
            again.forEach(Runnable::run);
            fabric.resume();
        };
    }

    /** Holds up some of their packets, as loss does under a reliable transport. Returns what ends that. */
    Runnable slowDown(Ways ways) {
        slow.add(ways);
        return () -> slow.remove(ways);
    }

    /** As a wrong MTU does. Returns what mends them. */
    Runnable dropLongPackets(Ways ways) {
        narrow.add(ways);
        return () -> {
            narrow.remove(ways);
            fabric.resume();
        };
    }

    @Override
    public boolean fits(int from, int to, long bytes) {
        return bytes <= LONGEST_SHORT_PACKET || !includes(narrow, from, to);
    }

    @Override
    public boolean passes(int from, int to) {
        boolean passes = !includes(cut, from, to);
        if (!passes) {
            context.counts.add(FaultKind.PARTITION, 1);
        }
        return passes;
    }

    private static boolean includes(List<Ways> all, int from, int to) {
        for (Ways ways : all) {
            if (ways.include(from, to) || ways.include(to, from)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void carry(int from, int to, long bytes, Runnable arrival) {
        if (rate != null && bytes > LinkRate.LONGEST_PACKET) {
            carry(from, to, LinkRate.LONGEST_PACKET, () -> carry(from, to, bytes - LinkRate.LONGEST_PACKET, arrival));
            return;
        }
        long latency = context.random.spread(usualLatency, 4 * usualLatency);
        if (includes(slow, from, to) && context.random.oneIn(3)) {
            latency = context.random.spread(Clock.MILLI, Clock.SECOND);
            context.counts.add(FaultKind.PACKET_DELAY, 1);
        }
        long now = context.clock.now();
        if (rate != null) {
            latency = Math.max(latency, rate.cross(from, to, (int) bytes, now) - now);
        }
        context.clock.after(lastArrivals.merge((long) from << 32 | to, now + latency, Math::max) - now, arrival);
    }

    /** As {@link #carry}, for a sender that tries until the way is mended. */
    void deliver(int from, int to, Runnable arrival) {
        deliver(from, to, 0, arrival);
    }

    void deliver(int from, int to, int bytes, Runnable arrival) {
        carry(from, to, bytes, () -> {
            if (passes(from, to)) {
                arrival.run();
            } else {
                held.add(() -> deliver(from, to, bytes, arrival));
            }
        });
    }

    @Override
    public void afterRetries(Runnable giveUp) {
        context.clock.after(context.random.spread(Clock.SECOND / 2, 13 * Clock.SECOND), giveUp);
    }
}
