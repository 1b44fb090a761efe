package io.jlnet.o2ib.fake;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Hosts with RDMA devices, in memory, that fail whatever a real device would fail. It is no proof that RDMA works.
 *
 * <p>It has no thread and no clock. Posted work is carried out, and its source read, when anyone next polls or waits.
 * Work for a peer that cannot answer stays queued until {@link #exhaustRetries}. One lock, this object's, guards all.
 */
public final class FakeFabric {
    final DeviceProfile profile;
    final Medium medium;

    private final List<FakeHost> hosts = new ArrayList<>();
    /** By handle. Handles are never reused, so a stale one is always noticed. */
    private final List<Resource> resources = new ArrayList<>(Collections.singletonList(null));

    private final List<String> violations = new ArrayList<>();
    private final ArrayDeque<FakeQueuePair> busy = new ArrayDeque<>();
    private final List<Packet> heldPackets = new ArrayList<>();
    private final ArrayDeque<Work> spareWork = new ArrayDeque<>();

    /** A connection-manager message, what its arrival does, and what happens if its sender gives up. */
    private record Packet(FakeId from, FakeHost to, Runnable arrival, Runnable loss) {}

    public FakeFabric(DeviceProfile profile) {
        this(profile, null);
    }

    /** With a medium, that decides when work is carried out and when retries run out. */
    public FakeFabric(DeviceProfile profile, Medium medium) {
        this.medium = medium;
        this.profile = profile;
    }

    /** Adds a host whose one device serves these addresses. */
    public FakeHost host(int... ipv4Addresses) {
        return add(true, ipv4Addresses);
    }

    /** Adds a host whose processes may not bind ports below 1024. */
    public FakeHost unprivilegedHost(int... ipv4Addresses) {
        return add(false, ipv4Addresses);
    }

    /** Returns each misuse so far: what a device would fail, or what would hang or crash a process. */
    public synchronized List<String> violations() {
        return List.copyOf(violations);
    }

    /** Returns and forgets the violations, for a test that provoked them. */
    public synchronized List<String> takeViolations() {
        List<String> taken = violations();
        violations.clear();
        return taken;
    }

    /** Returns everything that has been made and not yet freed. */
    public synchronized List<String> leaks() {
        return resources.stream()
                .filter(Objects::nonNull)
                .map(Resource::toString)
                .toList();
    }

    /** Returns the number of the queue pair that one is connected to, or 0. */
    public synchronized int peerOf(int queuePair) {
        return find(queuePair) instanceof FakeQueuePair found ? found.peerNumber() : 0;
    }

    /** Lets the transport's retries run out: stalled work fails, and so do connections that are being set up. */
    public synchronized void exhaustRetries() {
        progress();
        live(FakeQueuePair.class).forEach(FakeQueuePair::giveUp);
        List<Packet> lost = List.copyOf(heldPackets);
        heldPackets.clear();
        lost.forEach(packet -> packet.loss.run());
    }

    private synchronized FakeHost add(boolean privileged, int[] addresses) {
        FakeHost host = new FakeHost(this, hosts.size() + 1, privileged, addresses);
        hosts.add(host);
        return host;
    }

    FakeHost hostAt(int address) {
        return hosts.stream().filter(host -> host.serves(address)).findFirst().orElse(null);
    }

    void violation(String what) {
        violations.add(what);
    }

    int enrol(Resource resource) {
        resources.add(resource);
        return resources.size() - 1;
    }

    void forget(Resource resource) {
        resources.set(resource.handle, null);
    }

    Resource find(long handle) {
        return handle > 0 && handle < resources.size() ? resources.get((int) handle) : null;
    }

    /** A key is a handle and, in its low byte, a tag. */
    int keyOf(Resource resource, int tag) {
        return (profile.isCard() ? Integer.MIN_VALUE : 0) | resource.handle << 8 | tag;
    }

    Resource findByKey(int key) {
        return find((key & Integer.MAX_VALUE) >> 8);
    }

    <T> List<T> live(Class<T> type) {
        return resources.stream().filter(type::isInstance).map(type::cast).toList();
    }

    Work takeWork() {
        return spareWork.isEmpty() ? new Work() : spareWork.pop();
    }

    void recycle(Work work) {
        spareWork.push(work);
    }

    void schedule(FakeQueuePair queuePair) {
        if (medium != null && !queuePair.isItsOwnPeer()) {
            queuePair.awaitTurn();
            return;
        }
        if (!queuePair.scheduled) {
            queuePair.scheduled = true;
            busy.add(queuePair);
        }
        // A thread that is asleep there is the one to do the work.
        queuePair.owner.completionSignal.raise();
    }

    void progress() {
        for (FakeQueuePair next = busy.poll(); next != null; next = busy.poll()) {
            next.scheduled = false;
            next.run();
        }
    }

    void transmit(FakeId from, FakeHost to, Runnable arrival, Runnable loss) {
        Packet packet = new Packet(from, to, arrival, loss);
        if (medium == null) {
            land(packet);
        } else {
            from.carry(0, () -> land(packet));
        }
    }

    private void land(Packet packet) {
        if (packet.from.reaches(packet.to)) {
            packet.arrival.run();
            return;
        }
        heldPackets.add(packet);
        if (medium != null) {
            medium.afterRetries(() -> {
                if (heldPackets.remove(packet)) {
                    packet.loss.run();
                }
            });
        }
    }

    /** Tries again all that was stalled. */
    public synchronized void resume() {
        List<Packet> held = List.copyOf(heldPackets);
        heldPackets.clear();
        held.forEach(this::land);
        live(FakeQueuePair.class).forEach(this::schedule);
    }
}
