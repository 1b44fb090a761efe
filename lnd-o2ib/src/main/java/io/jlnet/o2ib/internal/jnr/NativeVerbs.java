package io.jlnet.o2ib.internal.jnr;

import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.jnr.bound.Rdmacm;
import io.jlnet.o2ib.internal.jnr.bound.Shim;
import io.jlnet.o2ib.internal.verbs.Batch;
import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.ControlEvent;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.verbs.Locality;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.MemoryWindow;
import io.jlnet.o2ib.internal.verbs.QueuePair;
import io.jlnet.o2ib.internal.verbs.ReceiveBatch;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The verbs of the system's libibverbs and librdmacm. */
public final class NativeVerbs implements Verbs {
    private static final Logger LOG = LoggerFactory.getLogger(NativeVerbs.class);
    private static final String MANAGER = "/dev/infiniband/rdma_cm";

    private final Libraries libraries;
    private final Shim shim;
    private final Waiter events;
    private final Waiter completions;
    private final CmChannel cm;
    private final DeviceEvents deviceEvents;
    private int lastPostError;

    private NativeVerbs(Libraries libraries, Waiter events, Waiter completions) throws VerbsException {
        this.libraries = libraries;
        this.shim = libraries.shim;
        this.events = events;
        this.completions = completions;
        this.deviceEvents = new DeviceEvents(libraries, events);
        this.cm = new CmChannel(libraries, events, deviceEvents::release);
    }

    /** Loads the libraries if this is the first call, and opens a channel. */
    public static Verbs open() throws LnetException {
        Libraries libraries = Libraries.get();
        // Some releases of librdmacm would say so on the standard error.
        if (!Files.isWritable(Path.of(MANAGER))) {
            throw new LnetException(Reason.NO_RDMA_DEVICE, MANAGER + " is missing, or closed to this user");
        }
        List<Waiter> waiters = new ArrayList<>();
        try {
            waiters.add(new Waiter(libraries));
            waiters.add(new Waiter(libraries));
            return new NativeVerbs(libraries, waiters.get(0), waiters.get(1));
        } catch (VerbsException e) {
            waiters.forEach(Waiter::close);
            Reason reason = waiters.size() < 2 ? Reason.SYSTEM_ERROR : Reason.NO_RDMA_DEVICE;
            throw new LnetException(reason, String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public void useThreads(NodeThreads threads) {
        cm.useThreads(threads);
    }

    @Override
    public long createId() throws VerbsException {
        return cm.createId();
    }

    @Override
    public void allowAddressReuse(long id) throws VerbsException {
        ByteBuffer on = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder());
        setOption(id, Rdmacm.OPTION_REUSE_ADDRESS, on.putInt(1).array());
    }

    @Override
    public void bind(long id, int address, int port) throws VerbsException {
        libraries.check("rdma_bind_addr", shim.jl_bind(cm.require(id), address, port));
    }

    @Override
    public @Nullable Device deviceOf(long id) throws VerbsException {
        long pointer = cm.require(id);
        CmChannel.IdState state = cm.stateOf(pointer);
        long context = state.context();
        if (context == 0) {
            return null;
        }
        // Before the query, so that no change of the port's state falls between the two.
        boolean isNew = cm.keepOpen(state);
        if (isNew) {
            deviceEvents.subscribe(context);
        }
        long[] out = new long[7];
        libraries.check("ibv_query_device", shim.jl_query_device(pointer, out));
        int vendor = (int) out[6];
        if (isNew && vendor == Device.SOFT_ROCE_VENDOR) {
            deviceEvents.watchWhenIdle(context);
        }
        String name = shim.jl_device_name(context);
        return new Device(
                context,
                name,
                (int) out[0],
                out[1] != 0,
                out[2] != 0,
                (int) out[3],
                (int) out[4],
                (int) out[5],
                vendor);
    }

    @Override
    public void listen(long id, int backlog) throws VerbsException {
        checkErrno("rdma_listen", libraries.rdmacm.rdma_listen(cm.require(id), backlog));
    }

    @Override
    public void resolveAddress(long id, int address, int port, int timeoutMillis) throws VerbsException {
        libraries.check("rdma_resolve_addr", shim.jl_resolve_address(cm.require(id), address, port, timeoutMillis));
    }

    @Override
    public void setTos(long id, int tos) throws VerbsException {
        setOption(id, Rdmacm.OPTION_TOS, new byte[] {(byte) tos});
    }

    @Override
    public void setAckTimeout(long id, int exponent) throws VerbsException {
        setOption(id, Rdmacm.OPTION_ACK_TIMEOUT, new byte[] {(byte) exponent});
    }

    @Override
    public void resolveRoute(long id, int timeoutMillis) throws VerbsException {
        cm.resolveRoute(onDevice("rdma_resolve_route", id), timeoutMillis);
    }

    @Override
    public int pathMtu(long id) {
        long pointer = cm.find(id);
        int code = pointer == 0 ? -1 : cm.stateOf(pointer).mtuCode();
        return code < 0 ? 0 : code >= 1 && code <= 5 ? 128 << code : -1;
    }

    @Override
    public void connect(long id, byte[] data, int retryCount, int rnrRetryCount) throws VerbsException {
        long pointer = onDevice("rdma_connect", id);
        libraries.check("rdma_connect", shim.jl_handshake(pointer, 0, data, data.length, retryCount, rnrRetryCount));
    }

    @Override
    public void accept(long id, byte[] data, int rnrRetryCount) throws VerbsException {
        long pointer = onDevice("rdma_accept", id);
        libraries.check("rdma_accept", shim.jl_handshake(pointer, 1, data, data.length, 0, rnrRetryCount));
    }

    @Override
    public void reject(long id, byte[] privateData) throws VerbsException {
        if (privateData.length > CmChannel.MAX_PRIVATE_DATA) {
            throw libraries.error("rdma_reject", VerbsException.EINVAL);
        }
        checkErrno("rdma_reject", libraries.rdmacm.rdma_reject(cm.require(id), privateData, privateData.length));
    }

    @Override
    public void notifyEstablished(long id) {
        long pointer = cm.find(id);
        if (pointer != 0) {
            // It fails only if the connection is established or gone already.
            libraries.rdmacm.rdma_notify(pointer, Rdmacm.EVENT_COMMUNICATION_ESTABLISHED);
        }
    }

    @Override
    public void disconnect(long id) {
        cm.disconnect(id);
    }

    @Override
    public void destroyId(long id) {
        cm.destroyId(id);
    }

    @Override
    public @Nullable ControlEvent nextEvent() {
        DeviceEvent event = deviceEvents.next();
        return event != null ? event : cm.next();
    }

    @Override
    public void awaitEvents() {
        events.await(Long.MAX_VALUE);
    }

    @Override
    public void wakeEvents() {
        events.wake();
    }

    @Override
    public long allocateDomain(Device device) throws VerbsException {
        long[] out = new long[1];
        libraries.check("ibv_alloc_pd", shim.jl_allocate_domain(device.context(), out));
        return out[0];
    }

    @Override
    public void deallocateDomain(long domain) {
        libraries.checkFreed("ibv_dealloc_pd", libraries.ibverbs.ibv_dealloc_pd(domain));
    }

    @Override
    public MemoryRegion register(long domain, ByteBuffer memory, Access access, boolean relaxed) throws VerbsException {
        if (!memory.isDirect() || (memory.isReadOnly() && access != Access.READ_ONLY)) {
            throw libraries.error("ibv_reg_mr", VerbsException.EINVAL);
        }
        long address = addressOf(memory);
        long[] out = new long[3];
        libraries.check(
                "ibv_reg_mr", shim.jl_register(domain, address, memory.capacity(), code(access), relaxed ? 1 : 0, out));
        return new MemoryRegion(out[0], address, (int) out[1], (int) out[2]);
    }

    @Override
    public Locality localityOf(Device device) {
        return Topology.HOST.localityOf(device.name(), ProcessHandle.current().pid());
    }

    @Override
    public void moveToNode(ByteBuffer memory, int numaNode) {
        logRefusal("mbind", shim.jl_move_to_node(addressOf(memory), memory.capacity(), numaNode));
    }

    @Override
    public void useHugePages(ByteBuffer memory) {
        if (Topology.HOST.allowsHugePages()) {
            logRefusal("madvise", shim.jl_use_huge_pages(addressOf(memory), memory.capacity()));
        }
    }

    private void logRefusal(String call, int result) {
        if (result < 0) {
            LOG.debug("Memory stays where it is: {}: {}", call, shim.jl_describe_errno(-result));
        }
    }

    @Override
    public void deregister(MemoryRegion region) {
        libraries.checkFreed("ibv_dereg_mr", libraries.ibverbs.ibv_dereg_mr(region.handle()));
    }

    @Override
    public MemoryWindow allocateWindow(long domain) throws VerbsException {
        long[] out = new long[2];
        libraries.check("ibv_alloc_mw", shim.jl_allocate_window(domain, out));
        return new MemoryWindow(out[0], (int) out[1]);
    }

    @Override
    public void deallocateWindow(MemoryWindow window) {
        libraries.checkFreed("ibv_dealloc_mw", shim.jl_deallocate_window(window.handle()));
    }

    @Override
    public long createChannel(Device device) throws VerbsException {
        long[] out = new long[1];
        libraries.check("ibv_create_comp_channel", shim.jl_create_channel(completions.handle, device.context(), out));
        return out[0];
    }

    @Override
    public void destroyChannel(long channel) {
        libraries.checkFreed("ibv_destroy_comp_channel", shim.jl_destroy_channel(completions.handle, channel));
    }

    @Override
    public long createCompletionQueue(Device device, long channel, int entries, int vector) throws VerbsException {
        long[] out = new long[1];
        libraries.check(
                "ibv_create_cq", shim.jl_create_completion_queue(device.context(), channel, entries, vector, out));
        return out[0];
    }

    @Override
    public void destroyCompletionQueue(long queue) {
        libraries.checkFreed("ibv_destroy_cq", libraries.ibverbs.ibv_destroy_cq(queue));
    }

    @Override
    public QueuePair createQueuePair(long id, long domain, long completionQueue, QueuePair.Capacity wanted)
            throws VerbsException {
        long pointer = onDevice("rdma_create_qp", id);
        long[] io = {wanted.sends(), wanted.receives(), wanted.sges(), wanted.inlineBytes(), 0, 0};
        libraries.check("rdma_create_qp", shim.jl_create_queue_pair(pointer, domain, completionQueue, io));
        return new QueuePair(
                io[4], (int) io[5], new QueuePair.Capacity((int) io[0], (int) io[1], (int) io[2], (int) io[3]));
    }

    @Override
    public void connectToItself(long id) throws VerbsException {
        libraries.check("ibv_modify_qp", shim.jl_connect_to_itself(onDevice("ibv_modify_qp", id)));
    }

    @Override
    public void destroyQueuePair(long id) {
        cm.destroyQueuePair(id);
    }

    @Override
    public void close() {
        deviceEvents.close();
        cm.close();
        events.close();
        completions.close();
    }

    @Override
    public int post(long queuePair, ReceiveBatch receives, @Nullable SendBatch sends) {
        try {
            return accepted(shim.jl_post(
                    queuePair,
                    addressOf(receives),
                    receives.count(),
                    sends == null ? 0 : addressOf(sends),
                    sends == null ? 0 : sends.count()));
        } finally {
            Reference.reachabilityFence(receives);
            Reference.reachabilityFence(sends);
        }
    }

    @Override
    public int lastPostError() {
        return lastPostError;
    }

    @Override
    public int poll(long completionQueue, Completions into) {
        try {
            return shim.jl_poll(completionQueue, addressOf(into));
        } finally {
            Reference.reachabilityFence(into);
        }
    }

    @Override
    public void takeNotifications(long channel, int most) {
        shim.jl_take_notifications(completions.handle, channel, most);
    }

    @Override
    public int requestNotification(long completionQueue) {
        return shim.jl_request_notification(completionQueue);
    }

    @Override
    public void awaitCompletions(long timeoutNanos) {
        completions.await(timeoutNanos);
    }

    @Override
    public void wakeCompletions() {
        completions.wake();
    }

    private int accepted(int result) {
        if (result >>> 16 != 0) {
            lastPostError = result >>> 16;
        }
        return result & 0xffff;
    }

    private long addressOf(Batch batch) {
        if (batch.nativeAddress == 0) {
            batch.nativeAddress = addressOf(batch.records);
        }
        return batch.nativeAddress;
    }

    /** jnr-ffi passes the address of a buffer's position. */
    private long addressOf(ByteBuffer direct) {
        return shim.jl_address(direct.duplicate().clear());
    }

    /** Requires a device, since librdmacm dereferences an id's device pointer without a null check. */
    private long onDevice(String call, long id) throws VerbsException {
        long pointer = cm.require(id);
        if (cm.stateOf(pointer).context() == 0) {
            throw libraries.error(call, VerbsException.ENODEV);
        }
        return pointer;
    }

    private void setOption(long id, int option, byte[] value) throws VerbsException {
        int result = libraries.rdmacm.rdma_set_option(cm.require(id), Rdmacm.LEVEL_ID, option, value, value.length);
        checkErrno("rdma_set_option", result);
    }

    private void checkErrno(String call, int result) throws VerbsException {
        if (result != 0) {
            throw libraries.lastError(call);
        }
    }

    private static int code(Access access) {
        return switch (access) {
            case READ_ONLY -> 0;
            case LOCAL_WRITE -> 1;
            case WINDOW_BIND -> 2;
            case REMOTE_WRITE -> 3;
        };
    }
}
