package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.verbs.QueuePair.Capacity;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A host on a {@link FakeFabric}, with one device. It opens verbs, counts their use and injects faults. */
public final class FakeHost implements Verbs.Factory {
    public final Placement placement = new Placement();

    private static final int ANY = Integer.MAX_VALUE;

    final FakeFabric fabric;
    final long context;
    final boolean privileged;
    final PinnedPages pinned;
    final List<Session> sessions = new ArrayList<>();
    final List<FakeId> boundIds = new ArrayList<>();
    final Set<Integer> addressesWithoutDevice = new HashSet<>();

    Runnable onEvent = () -> {};
    Runnable onCompletion = () -> {};
    boolean portActive = true;
    boolean removed;
    boolean losesReadyToUse;
    boolean hasFabricPaths = true;
    boolean failsToGetReady;
    boolean neverConfirms;
    boolean failsBinds;
    int servingPort = 1;
    int lateRejections;
    long nextAddress;
    long pinLimit = Long.MAX_VALUE;
    Capacity capacityLimit = new Capacity(ANY, ANY, ANY, ANY);

    private final int[] addresses;
    private final Map<Call, Tally> tallies = new EnumMap<>(Call.class);
    private boolean cut;

    private static final class Tally {
        long calls;
        long failAt;
        int errno;
    }

    FakeHost(FakeFabric fabric, long context, boolean privileged, int[] addresses) {
        this.fabric = fabric;
        this.context = context;
        this.privileged = privileged;
        this.pinned = new PinnedPages(fabric.profile);
        this.addresses = addresses.clone();
        this.nextAddress = fabric.profile.firstAddress();
    }

    @Override
    public Verbs open() {
        synchronized (fabric) {
            return new FakeVerbs(this);
        }
    }

    /** Sets what stands for waking the threads of those who open it from now on, when there are no threads. */
    public void wakeWith(Runnable forEvents, Runnable forCompletions) {
        onEvent = forEvents;
        onCompletion = forCompletions;
    }

    /** Adds an address that binds with ENODEV or, if it is a loopback address, to no device. */
    public FakeHost withAddressWithoutDevice(int address) {
        change(() -> addressesWithoutDevice.add(address));
        return this;
    }

    /** Makes the nth call of a kind from now on fail, once; 1 is the next. */
    public void failCall(Call call, int nth, int errno) {
        change(() -> {
            Tally tally = tally(call);
            tally.failAt = tally.calls + nth;
            tally.errno = errno;
        });
    }

    /** Makes registrations, and the queues of a card, beyond this total fail with ENOMEM, as {@code ulimit -l} does. */
    public void limitPinnedBytes(long bytes) {
        change(() -> pinLimit = bytes);
    }

    /** Has the kernel pin and count pages of this size. Before anything is pinned. */
    public void usePageSize(int bytes) {
        change(() -> pinned.pageSize = bytes);
    }

    /** Makes larger queue pairs fail with EINVAL, whatever the device's attributes say. */
    public void limitQueuePairs(Capacity largest) {
        change(() -> capacityLimit = largest);
    }

    /** Loses the last handshake message of connections accepted here, so that data arrives before ESTABLISHED. */
    public void loseReadyToUse() {
        change(() -> losesReadyToUse = true);
    }

    /** Has addresses resolve but no route to them, as on InfiniBand across partitions. */
    public void loseFabricPaths() {
        change(() -> hasFabricPaths = false);
    }

    /** Withholds the last handshake message of connections dialled from here. */
    public void neverConfirm() {
        change(() -> neverConfirms = true);
    }

    /** Makes the queue pair of each accepted dial fail to get ready, which librdmacm reports as CONNECT_ERROR. */
    public void failToGetReady() {
        change(() -> failsToGetReady = true);
    }

    /** Makes a queue pair carry out no more sends, with no error to show for it. */
    public void hangQueuePair(int number) {
        change(() -> ((FakeQueuePair) fabric.find(number)).hung = true);
    }

    /** Drops all packets to and from other hosts, and tells nobody. */
    public void cut() {
        change(() -> cut = true);
    }

    public void mend() {
        change(() -> {
            cut = false;
            fabric.resume();
        });
    }

    public void portDown() {
        change(() -> {
            portActive = false;
            announce(DeviceEvent.Kind.PORT_ERROR, 1);
        });
    }

    public void portUp() {
        change(() -> {
            portActive = true;
            announce(DeviceEvent.Kind.PORT_ACTIVE, 1);
            fabric.resume();
        });
    }

    /** Takes the device away. Posted work is never flushed, and later calls fail. */
    public void removeDevice() {
        change(() -> {
            removed = true;
            announce(DeviceEvent.Kind.DEVICE_FATAL, 0);
            boundIds.forEach(id -> id.report(CmEvent.Kind.DEVICE_REMOVAL));
        });
    }

    /** Brings the device back, once all that was on it has been freed. */
    public void restoreDevice() {
        change(() -> {
            if (!boundIds.isEmpty() || pinned.bytes() > 0) {
                fabric.violation("a removed device is still held");
            }
            removed = false;
            fabric.resume();
        });
    }

    /** Tells the listeners that a bond has moved their address. */
    public void changeAddress() {
        change(() ->
                boundIds.stream().filter(FakeId::isListening).forEach(id -> id.report(CmEvent.Kind.ADDRESS_CHANGE)));
    }

    /** Moves the addresses to the device's second port without an event, as a bond does that keeps its MAC address. */
    public void moveAddressesSilently() {
        change(() -> servingPort = 2);
    }

    /** Makes each bind of a window complete with an error. */
    public void failBinds() {
        change(() -> failsBinds = true);
    }

    /** Returns how many rejects came for established connections. Each is an LBUG in Lustre 2.15. */
    public int lateRejections() {
        synchronized (fabric) {
            return lateRejections;
        }
    }

    /** Returns the source ports of the connections that were dialled from here. */
    public List<Integer> sourcePorts() {
        synchronized (fabric) {
            return boundIds.stream()
                    .filter(FakeId::hasDialled)
                    .map(FakeId::port)
                    .toList();
        }
    }

    /** Returns the ACK time-outs of this host's queue pairs; -1 is the fabric's. */
    public List<Integer> ackTimeouts() {
        synchronized (fabric) {
            return boundIds.stream()
                    .filter(id -> id.queuePair != null)
                    .map(id -> id.ackTimeout)
                    .toList();
        }
    }

    /** Moves a queue pair, if it is still there, to the error state, as a fault in the device would. */
    public void breakQueuePair(int number) {
        change(() -> {
            if (fabric.find(number) instanceof FakeQueuePair queuePair) {
                queuePair.breakDown();
            }
        });
    }

    /** Returns whether each opener's event thread is asleep with nothing to wake for. */
    public boolean isIdle() {
        synchronized (fabric) {
            return sessions.stream().allMatch(open -> open.awaitsEvents && !open.eventsWoken && open.events.isEmpty());
        }
    }

    public long calls(Call call) {
        synchronized (fabric) {
            return tally(call).calls;
        }
    }

    public long pinnedBytes() {
        synchronized (fabric) {
            return pinned.bytes();
        }
    }

    /** Returns this host's queue pairs, oldest first. */
    public List<QueuePairTraffic> queuePairs() {
        synchronized (fabric) {
            return fabric.live(FakeQueuePair.class).stream()
                    .filter(queuePair -> queuePair.host == this)
                    .map(FakeQueuePair::traffic)
                    .toList();
        }
    }

    boolean serves(int address) {
        return Arrays.stream(addresses).anyMatch(own -> own == address);
    }

    boolean reaches(FakeHost other) {
        return portActive && !removed && (other == this || (!cut && !other.cut && other.portActive && !other.removed));
    }

    /** Counts a call, and returns the errno that it must fail with, or 0. */
    int count(Call call) {
        Tally tally = tally(call);
        if (++tally.calls == tally.failAt) {
            return tally.errno;
        }
        return removed && call != Call.CREATE_ID && call != Call.POLL ? VerbsException.ENODEV : 0;
    }

    void requireRoomFor(Call call, long extent) throws VerbsException {
        int queuePairs = call == Call.CREATE_QUEUE_PAIR ? 1 : 0;
        int completionQueues = call == Call.CREATE_COMPLETION_QUEUE ? 1 : 0;
        if (pinned.bytesWith(extent, queuePairs, completionQueues) > pinLimit) {
            throw call.failure(VerbsException.ENOMEM);
        }
    }

    void announce(DeviceEvent.Kind kind, long subject) {
        for (Session session : sessions) {
            if (session.usesDevice) {
                session.deliver(new DeviceEvent(kind, context, subject));
            }
        }
    }

    private Tally tally(Call call) {
        return tallies.computeIfAbsent(call, unused -> new Tally());
    }

    private void change(Runnable change) {
        synchronized (fabric) {
            change.run();
        }
    }
}
