package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.ControlEvent;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.Locality;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.MemoryWindow;
import io.jlnet.o2ib.internal.verbs.QueuePair;
import io.jlnet.o2ib.internal.verbs.ReceiveBatch;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** The verbs of a {@link FakeHost}: takes the fabric's lock, counts the call and checks its handles. */
final class FakeVerbs implements Verbs {
    private final FakeHost host;
    private final FakeFabric fabric;
    private final DeviceProfile profile;
    private final Session session;
    private int lastPostError;

    private interface Action<T> {
        T run() throws VerbsException;
    }

    private interface IdAction {
        void run(FakeId id) throws VerbsException;
    }

    FakeVerbs(FakeHost host) {
        this.host = host;
        this.fabric = host.fabric;
        this.profile = fabric.profile;
        this.session = new Session(host);
    }

    @Override
    public long createId() throws VerbsException {
        return call(Call.CREATE_ID, () -> new FakeId(session)).handle;
    }

    @Override
    public void allowAddressReuse(long id) throws VerbsException {
        onId(Call.SET_OPTION, id, FakeId::allowAddressReuse);
    }

    @Override
    public void bind(long id, int address, int port) throws VerbsException {
        onId(Call.BIND, id, found -> found.bind(address, port));
    }

    @Override
    public Device deviceOf(long id) throws VerbsException {
        return call(Call.QUERY_DEVICE, () -> {
            FakeId bound = require(Call.QUERY_DEVICE, FakeId.class, id);
            if (!bound.onDevice) {
                return null;
            }
            session.usesDevice = true;
            return new Device(
                    host.context,
                    profile.deviceName,
                    bound.devicePort,
                    host.portActive,
                    profile.advertisesWindows(),
                    profile.maxWorkRequests,
                    profile.maxSges,
                    profile.maxCompletions,
                    profile == DeviceProfile.SOFT_ROCE ? Device.SOFT_ROCE_VENDOR : 0x02c9);
        });
    }

    @Override
    public void listen(long id, int backlog) throws VerbsException {
        onId(Call.LISTEN, id, FakeId::listen);
    }

    @Override
    public void resolveAddress(long id, int address, int port, int timeoutMillis) throws VerbsException {
        onId(Call.RESOLVE_ADDRESS, id, found -> found.resolveAddress(address, port));
    }

    @Override
    public void setTos(long id, int tos) throws VerbsException {
        onId(Call.SET_OPTION, id, FakeId::setTos);
    }

    @Override
    public void setAckTimeout(long id, int exponent) throws VerbsException {
        onId(Call.SET_OPTION, id, found -> found.ackTimeout = exponent);
    }

    @Override
    public void resolveRoute(long id, int timeoutMillis) throws VerbsException {
        onId(Call.RESOLVE_ROUTE, id, FakeId::resolveRoute);
    }

    @Override
    public int pathMtu(long id) {
        synchronized (fabric) {
            return find(FakeId.class, id) == null ? 0 : 4096;
        }
    }

    @Override
    public void connect(long id, byte[] privateData, int retryCount, int rnrRetryCount) throws VerbsException {
        onId(Call.CONNECT, id, found -> found.connect(privateData));
    }

    @Override
    public void accept(long id, byte[] privateData, int rnrRetryCount) throws VerbsException {
        onId(Call.ACCEPT, id, found -> found.accept(privateData));
    }

    @Override
    public void reject(long id, byte[] privateData) throws VerbsException {
        onId(Call.REJECT, id, found -> found.reject(privateData));
    }

    @Override
    public void notifyEstablished(long id) {
        with(FakeId.class, id, FakeId::establish);
    }

    @Override
    public void disconnect(long id) {
        with(FakeId.class, id, FakeId::disconnect);
    }

    @Override
    public void destroyId(long id) {
        with(FakeId.class, id, Resource::free);
    }

    @Override
    public ControlEvent nextEvent() {
        synchronized (fabric) {
            return session.nextEvent();
        }
    }

    @Override
    public void awaitEvents() {
        session.awaitEvents();
    }

    @Override
    public void wakeEvents() {
        synchronized (fabric) {
            session.eventsWoken = true;
        }
        session.eventSignal.raise();
    }

    @Override
    public long allocateDomain(Device device) throws VerbsException {
        return call(Call.ALLOCATE_DOMAIN, () -> new FakeDomain(session)).handle;
    }

    @Override
    public void deallocateDomain(long domain) {
        with(FakeDomain.class, domain, Resource::free);
    }

    @Override
    public MemoryRegion register(long domain, ByteBuffer memory, Access access, boolean relaxed) throws VerbsException {
        return call(Call.REGISTER, () -> {
            FakeDomain owner = require(Call.REGISTER, FakeDomain.class, domain);
            if (!memory.isDirect() || memory.capacity() == 0 || (memory.isReadOnly() && access != Access.READ_ONLY)) {
                fabric.violation(memory + " cannot be registered for " + access);
                throw Call.REGISTER.failure(VerbsException.EINVAL);
            }
            if (access == Access.WINDOW_BIND && !profile.advertisesWindows()) {
                throw Call.REGISTER.failure(VerbsException.EINVAL);
            }
            host.requireRoomFor(Call.REGISTER, host.pinned.extentOf(memory));
            host.placement.relaxedBytes.addAndGet(relaxed ? memory.capacity() : 0);
            FakeRegion region = new FakeRegion(owner, memory, access);
            return new MemoryRegion(region.handle, region.address, region.key, region.key);
        });
    }

    @Override
    public Locality localityOf(Device device) {
        return host.placement.locality;
    }

    @Override
    public void moveToNode(ByteBuffer memory, int numaNode) {
        host.placement.nodes.add(numaNode);
    }

    @Override
    public void useHugePages(ByteBuffer memory) {
        host.placement.hugeBytes.addAndGet(memory.capacity());
    }

    @Override
    public void deregister(MemoryRegion region) {
        with(FakeRegion.class, region.handle(), Resource::free);
    }

    @Override
    public MemoryWindow allocateWindow(long domain) throws VerbsException {
        return call(Call.ALLOCATE_WINDOW, () -> {
            if (!profile.hasWindows()) {
                throw Call.ALLOCATE_WINDOW.failure(
                        profile.advertisesWindows() ? VerbsException.EPERM : VerbsException.EINVAL);
            }
            FakeWindow window = new FakeWindow(require(Call.ALLOCATE_WINDOW, FakeDomain.class, domain));
            return new MemoryWindow(window.handle, window.key);
        });
    }

    @Override
    public void deallocateWindow(MemoryWindow window) {
        with(FakeWindow.class, window.handle(), Resource::free);
    }

    @Override
    public long createChannel(Device device) throws VerbsException {
        return call(Call.CREATE_CHANNEL, () -> new FakeChannel(session)).handle;
    }

    @Override
    public void destroyChannel(long channel) {
        with(FakeChannel.class, channel, Resource::free);
    }

    @Override
    public long createCompletionQueue(Device device, long channel, int entries, int vector) throws VerbsException {
        Call call = Call.CREATE_COMPLETION_QUEUE;
        return call(call, () -> {
            if (entries < 1 || entries > profile.maxCompletions) {
                throw call.failure(VerbsException.EINVAL);
            }
            host.requireRoomFor(call, profile.completionQueueBytes(entries));
            host.placement.vector = vector;
            return new FakeCompletionQueue(require(call, FakeChannel.class, channel), entries).handle;
        });
    }

    @Override
    public void destroyCompletionQueue(long queue) {
        with(FakeCompletionQueue.class, queue, Resource::free);
    }

    @Override
    public QueuePair createQueuePair(long id, long domain, long completionQueue, QueuePair.Capacity wanted)
            throws VerbsException {
        Call call = Call.CREATE_QUEUE_PAIR;
        return call(call, () -> {
            FakeId owner = require(call, FakeId.class, id);
            QueuePair.Capacity limit = host.capacityLimit;
            if (!owner.onDevice
                    || owner.queuePair != null
                    || wanted.sends() > limit.sends()
                    || wanted.receives() > limit.receives()
                    || wanted.sges() > limit.sges()
                    || wanted.inlineBytes() > limit.inlineBytes()) {
                throw call.failure(VerbsException.EINVAL);
            }
            QueuePair.Capacity granted = profile.grant(wanted);
            host.requireRoomFor(call, profile.queuePairBytes(granted));
            owner.queuePair = new FakeQueuePair(
                    owner,
                    require(call, FakeDomain.class, domain),
                    require(call, FakeCompletionQueue.class, completionQueue),
                    granted);
            return new QueuePair(owner.queuePair.handle, owner.queuePair.handle, owner.queuePair.capacity);
        });
    }

    @Override
    public void connectToItself(long id) throws VerbsException {
        onId(Call.CONNECT_TO_ITSELF, id, FakeId::connectToItself);
    }

    @Override
    public void destroyQueuePair(long id) {
        with(FakeId.class, id, found -> {
            if (found.queuePair == null) {
                fabric.violation(found + " has no queue pair to destroy");
            } else {
                found.queuePair.free();
            }
        });
    }

    @Override
    public void close() {
        with(Session.class, session.handle, Resource::free);
    }

    @Override
    public int post(long queuePair, ReceiveBatch receives, SendBatch sends) {
        int accepted =
                receives.count() == 0 ? 0 : post(Call.POST_RECEIVES, queuePair, receives.records, receives.count());
        return sends == null || accepted < receives.count()
                ? accepted
                : accepted + post(Call.POST_SENDS, queuePair, sends.records, sends.count());
    }

    @Override
    public int lastPostError() {
        return lastPostError;
    }

    @Override
    public int poll(long completionQueue, Completions into) {
        synchronized (fabric) {
            FakeCompletionQueue queue = find(FakeCompletionQueue.class, completionQueue);
            fabric.progress();
            return host.count(Call.POLL) != 0 || queue == null ? -1 : queue.poll(into);
        }
    }

    @Override
    public void takeNotifications(long channel, int most) {
        synchronized (fabric) {
            FakeChannel found = find(FakeChannel.class, channel);
            if (found != null) {
                found.take(most);
            }
        }
    }

    @Override
    public int requestNotification(long completionQueue) {
        synchronized (fabric) {
            FakeCompletionQueue queue = find(FakeCompletionQueue.class, completionQueue);
            int errno = queue == null ? VerbsException.EINVAL : host.count(Call.REQUEST_NOTIFICATION);
            if (errno == 0) {
                queue.armed = true;
            }
            return errno;
        }
    }

    @Override
    public void awaitCompletions(long timeoutNanos) {
        session.awaitCompletions(timeoutNanos);
    }

    @Override
    public void wakeCompletions() {
        synchronized (fabric) {
            session.completionsWoken = true;
        }
        session.completionSignal.raise();
    }

    /** An injected failure strikes halfway through the batch. */
    private int post(Call call, long handle, ByteBuffer records, int count) {
        synchronized (fabric) {
            FakeQueuePair queuePair = find(FakeQueuePair.class, handle);
            int injected = host.count(call);
            for (int i = 0; i < count; i++) {
                int errno;
                if (queuePair == null) {
                    errno = VerbsException.EINVAL;
                } else if (injected != 0 && i == count / 2) {
                    errno = injected;
                } else if (call == Call.POST_SENDS) {
                    errno = queuePair.postSend(records, i * SendBatch.RECORD_SIZE);
                } else {
                    errno = queuePair.postReceive(records, i * ReceiveBatch.RECORD_SIZE);
                }
                if (errno != 0) {
                    lastPostError = errno;
                    return i;
                }
            }
            return count;
        }
    }

    private <T> T call(Call call, Action<T> action) throws VerbsException {
        synchronized (fabric) {
            require(call, Session.class, session.handle);
            int errno = host.count(call);
            if (errno != 0) {
                throw call.failure(errno);
            }
            return action.run();
        }
    }

    private void onId(Call call, long id, IdAction action) throws VerbsException {
        call(call, () -> {
            action.run(require(call, FakeId.class, id));
            return null;
        });
    }

    private <T extends Resource> void with(Class<T> type, long handle, Consumer<T> action) {
        synchronized (fabric) {
            T found = find(type, handle);
            if (found != null) {
                action.accept(found);
            }
        }
    }

    private <T extends Resource> T require(Call call, Class<T> type, long handle) throws VerbsException {
        T found = find(type, handle);
        if (found == null) {
            throw call.failure(VerbsException.EINVAL);
        }
        return found;
    }

    private <T extends Resource> T find(Class<T> type, long handle) {
        Resource found = fabric.find(handle);
        if (type.isInstance(found) && found.host == host) {
            return type.cast(found);
        }
        fabric.violation("host " + host.context + " has no " + type.getSimpleName() + " " + handle + " (any more)");
        return null;
    }
}
