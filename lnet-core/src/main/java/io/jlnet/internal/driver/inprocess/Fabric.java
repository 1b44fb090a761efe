package io.jlnet.internal.driver.inprocess;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A network inside the JVM, and the faults that a test has set on it. Thread-safe. */
public final class Fabric implements Host {
    private final Map<Nid, InProcessLink> links = new ConcurrentHashMap<>();
    private final Set<Nid> claimed = ConcurrentHashMap.newKeySet();
    private final Set<Nid> portsInUse = ConcurrentHashMap.newKeySet();
    private final Set<Set<Nid>> partitions = ConcurrentHashMap.newKeySet();
    private final Map<Set<Nid>, Integer> resets = new ConcurrentHashMap<>();
    private final AtomicLong incarnations = new AtomicLong();
    private final Random random;
    private volatile double dropRate;
    private volatile long delayNanos;

    public Fabric(long seed) {
        this.random = new Random(seed);
    }

    public void drop(double fraction) {
        dropRate = fraction;
    }

    public void delay(long nanos) {
        delayNanos = nanos;
    }

    public void partition(Nid first, Nid second) {
        partitions.add(pair(first, second));
    }

    public void heal() {
        partitions.clear();
        dropRate = 0;
        delayNanos = 0;
    }

    /** Stands in for both real drivers, so that a test can use the NIDs of either. */
    public List<DriverProvider> providers() {
        return List.of(
                new InProcessDriver.Provider(this, Net.TCP.type()),
                new InProcessDriver.Provider(this, Net.O2IB.type()));
    }

    @Override
    public HostInterface resolve(NetConfig config) throws LnetException {
        Nid nid = config.nid();
        if (nid == null) {
            throw new LnetException(Reason.NO_SUCH_INTERFACE, "a test network has no interfaces; give the node a NID");
        }
        return new HostInterface(nid, "test0", 0);
    }

    @Override
    public Claim claim(HostInterface chosen) throws LnetException {
        if (!claimed.add(chosen.nid())) {
            throw new LnetException(Reason.NID_IN_USE, "another node on this test network holds " + chosen.nid());
        }
        return () -> claimed.remove(chosen.nid());
    }

    @Override
    public long lockedMemoryLimit() {
        return Long.MAX_VALUE;
    }

    long nextIncarnation() {
        return incarnations.incrementAndGet();
    }

    void bind(Nid nid) throws LnetException {
        if (nid.port() >= 0 && !portsInUse.add(nid)) {
            throw new LnetException(Reason.PORT_IN_USE, "another node on this test network holds " + nid);
        }
    }

    void unbind(Nid nid) {
        portsInUse.remove(nid);
    }

    void join(Nid nid, InProcessLink link) {
        links.put(nid, link);
    }

    void leave(Nid nid, InProcessLink link) {
        links.remove(nid, link);
    }

    @Nullable
    InProcessLink find(Nid nid) {
        return links.get(nid);
    }

    boolean isCut(Nid from, Nid to) {
        return !partitions.isEmpty()
                && namesOf(from).anyMatch(one -> namesOf(to).anyMatch(other -> partitions.contains(pair(one, other))));
    }

    /** A client's id is not known before it starts, so its address's plain NID names it too. */
    private static Stream<Nid> namesOf(Nid nid) {
        return nid.isClient() ? Stream.of(nid, nid.withoutPort()) : Stream.of(nid);
    }

    boolean loses(Nid from, Nid to) {
        return isCut(from, to) || (dropRate > 0 && random.nextDouble() < dropRate);
    }

    /** Returns how often either link has disconnected the other. Each reset discards the messages in flight. */
    int resets(Nid first, Nid second) {
        return resets.isEmpty() ? 0 : resets.getOrDefault(pair(first, second), 0);
    }

    void reset(Nid first, Nid second) {
        resets.merge(pair(first, second), 1, Integer::sum);
    }

    long delayNanos() {
        return delayNanos;
    }

    private static Set<Nid> pair(Nid first, Nid second) {
        return Set.copyOf(List.of(first, second));
    }
}
