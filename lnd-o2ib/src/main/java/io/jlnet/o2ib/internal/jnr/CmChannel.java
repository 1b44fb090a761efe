package io.jlnet.o2ib.internal.jnr;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection-manager channel and its ids. Their handles are serial numbers: malloc soon reuses an address, and an
 * event that is still on its way to the loop would then seem to be about the new id.
 */
final class CmChannel {
    static final int MAX_PRIVATE_DATA = 255;

    private static final Logger LOG = LoggerFactory.getLogger(CmChannel.class);

    private final Libraries libraries;
    private final long channel;
    private final Map<Long, Long> pointers = new HashMap<>();
    private final Map<Long, Long> handles = new HashMap<>();
    /** For each device context, an id that is bound to it only to keep it open. The driver never sees these. */
    private final Map<Long, Long> keepOpenIds = new HashMap<>();

    /** The contexts in {@link #keepOpenIds} whose device has been removed. */
    private final Set<Long> removed = new HashSet<>();

    /** The ids that were disconnected without notifying the peer. */
    private final Set<Long> disconnectedLocally = new HashSet<>();

    /** The events of route queries that failed before they reached the kernel. */
    private final Queue<CmEvent> routeErrors = new ConcurrentLinkedQueue<>();

    private final RouteResolver routes = new RouteResolver();
    private final Waiter waiter;
    private final DeferredCmIds deferredIds;
    private final LongConsumer release;
    private long lastHandle;
    private boolean closed;

    /** What librdmacm knows of an id; a context or queue pair that it lacks is 0, and an MTU code -1. */
    record IdState(long context, int localAddress, long queuePair, int mtuCode, int peerAddress) {}

    /** {@code release} is given a removed device's context just before this channel stops using it. */
    CmChannel(Libraries libraries, Waiter waiter, LongConsumer release) throws VerbsException {
        this.release = release;
        this.waiter = waiter;
        this.deferredIds = new DeferredCmIds(libraries.rdmacm::rdma_destroy_id);
        this.libraries = libraries;
        long[] out = new long[1];
        libraries.check("rdma_create_event_channel", libraries.shim.jl_create_event_channel(waiter.handle, out));
        channel = out[0];
    }

    synchronized long createId() throws VerbsException {
        // Destroy deferred ids first, since accepted ones still hold the service port.
        deferredIds.destroyWherePossible();
        return adopt(createNativeId());
    }

    /** Returns the {@code rdma_cm_id}, or 0 if it was destroyed. */
    synchronized long find(long id) {
        return pointers.getOrDefault(id, 0L);
    }

    long require(long id) throws VerbsException {
        long pointer = find(id);
        if (pointer == 0) {
            throw libraries.error("using a destroyed connection id", VerbsException.EINVAL);
        }
        return pointer;
    }

    private int peerPortOf(long pointer) {
        short port = libraries.rdmacm.rdma_get_dst_port(pointer);
        return Short.toUnsignedInt(ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? port : Short.reverseBytes(port));
    }

    IdState stateOf(long pointer) {
        long[] out = new long[5];
        libraries.shim.jl_describe_id(pointer, out);
        return new IdState(out[0], (int) out[1], out[2], (int) out[3], (int) out[4]);
    }

    /**
     * Keeps an id's device open until this channel closes, or until the device is removed and the last of the driver's
     * ids on it is destroyed. librdmacm frees a removed device's context once no id is bound to it, although we may
     * still be reading its events.
     *
     * @return whether the device is new to this channel
     */
    synchronized boolean keepOpen(IdState id) throws VerbsException {
        if (keepOpenIds.containsKey(id.context())) {
            return false;
        }
        long keepOpen = createNativeId();
        int result = libraries.shim.jl_bind(keepOpen, id.localAddress(), 0);
        if (result < 0 || stateOf(keepOpen).context() != id.context()) {
            libraries.rdmacm.rdma_destroy_id(keepOpen);
            throw libraries.error("rdma_bind_addr", result < 0 ? -result : VerbsException.ENODEV);
        }
        keepOpenIds.put(id.context(), keepOpen);
        return true;
    }

    void useThreads(NodeThreads threads) {
        routes.useThreads(threads);
    }

    /** Returns at once. Every outcome is an event. */
    synchronized void resolveRoute(long pointer, int timeoutMillis) {
        long id = requireNonNull(handles.get(pointer));
        routes.submit(pointer, () -> {
            if (libraries.rdmacm.rdma_resolve_route(pointer, timeoutMillis) != 0) {
                int status = -libraries.lastError("rdma_resolve_route").errno();
                routeErrors.add(new CmEvent(CmEvent.Kind.ROUTE_ERROR, id, 0, 0, 0, status, ByteBuffer.allocate(0)));
                waiter.wake();
            }
        });
    }

    synchronized void disconnect(long id) {
        long pointer = find(id);
        if (pointer != 0) {
            IdState state = stateOf(pointer);
            if (state.queuePair() != 0 && !DeferredCmIds.canSendFrom(state.localAddress())) {
                disconnectedLocally.add(id);
            }
            libraries.shim.jl_disconnect(pointer, disconnectedLocally.contains(id) ? 0 : 1);
        }
    }

    /** Under the lock, because reading an event can touch the id's queue pair. */
    synchronized void destroyQueuePair(long id) {
        long pointer = find(id);
        if (pointer != 0 && stateOf(pointer).queuePair() != 0) {
            libraries.rdmacm.rdma_destroy_qp(pointer);
        }
    }

    synchronized void destroyId(long id) {
        Long pointer = pointers.remove(id);
        if (pointer != null) {
            handles.remove(pointer);
            if (disconnectedLocally.remove(id)) {
                deferredIds.keep(stateOf(pointer).localAddress(), pointer);
            } else {
                routes.destroy(pointer, () -> libraries.rdmacm.rdma_destroy_id(pointer));
            }
            dropRemovedDevices();
        }
    }

    /** The driver keeps an id on a device for as long as it has anything else there. */
    private void dropRemovedDevices() {
        for (long context : List.copyOf(removed)) {
            if (handles.keySet().stream().noneMatch(pointer -> stateOf(pointer).context() == context)) {
                removed.remove(context);
                release.accept(context);
                deferredIds.destroyAll();
                libraries.rdmacm.rdma_destroy_id(requireNonNull(keepOpenIds.remove(context)));
            }
        }
    }

    synchronized @Nullable CmEvent next() {
        for (CmEvent error; (error = routeErrors.poll()) != null; ) {
            if (find(error.id()) != 0) {
                return error;
            }
        }
        long[] out = new long[5];
        byte[] data = new byte[MAX_PRIVATE_DATA];
        deferredIds.destroyWherePossible();
        while (!closed) {
            int result = libraries.shim.jl_next_cm_event(channel, out, data);
            if (result < 0) {
                if (result != -Libraries.EAGAIN) {
                    LOG.warn("rdma_get_cm_event: {}", libraries.shim.jl_describe_errno(-result));
                }
                break;
            }
            CmEvent.Kind kind = kindOf((int) out[0]);
            long id = kind == CmEvent.Kind.CONNECT_REQUEST ? adopt(out[1]) : handles.getOrDefault(out[1], 0L);
            // Any other id may have been freed by the route resolver since its event was acknowledged.
            if (kind == CmEvent.Kind.DEVICE_REMOVAL
                    && (id != 0 || keepOpenIds.containsValue(out[1]))
                    && keepOpenIds.containsKey(stateOf(out[1]).context())) {
                removed.add(stateOf(out[1]).context());
                dropRemovedDevices();
            }
            // The ids that keep a device open have no handle.
            if (id != 0) {
                ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOf(data, (int) out[4]));
                int requester =
                        kind == CmEvent.Kind.CONNECT_REQUEST ? stateOf(out[1]).peerAddress() : 0;
                return new CmEvent(
                        kind,
                        id,
                        handles.getOrDefault(out[2], 0L),
                        requester,
                        kind == CmEvent.Kind.CONNECT_REQUEST ? peerPortOf(out[1]) : 0,
                        (int) out[3],
                        copy.order(ByteOrder.LITTLE_ENDIAN));
            }
        }
        return null;
    }

    /** Also destroys the ids that are left, such as that of a request which nobody came to answer. */
    synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        for (long id : List.copyOf(pointers.keySet())) {
            destroyQueuePair(id);
            destroyId(id);
        }
        deferredIds.destroyAll();
        keepOpenIds.values().forEach(libraries.rdmacm::rdma_destroy_id);
        keepOpenIds.clear();
        routes.close(() -> libraries.rdmacm.rdma_destroy_event_channel(channel));
    }

    private long createNativeId() throws VerbsException {
        long[] out = new long[1];
        libraries.check("rdma_create_id", closed ? -VerbsException.EINVAL : libraries.shim.jl_create_id(channel, out));
        return out[0];
    }

    private long adopt(long pointer) {
        pointers.put(++lastHandle, pointer);
        handles.put(pointer, lastHandle);
        return lastHandle;
    }

    /** The numbers are those of {@code rdma_cm_event_type}, part of the kernel's interface. */
    private static CmEvent.Kind kindOf(int type) {
        return switch (type) {
            case 0 -> CmEvent.Kind.ADDRESS_RESOLVED;
            case 1 -> CmEvent.Kind.ADDRESS_ERROR;
            case 2 -> CmEvent.Kind.ROUTE_RESOLVED;
            case 3 -> CmEvent.Kind.ROUTE_ERROR;
            case 4 -> CmEvent.Kind.CONNECT_REQUEST;
            case 6 -> CmEvent.Kind.CONNECT_ERROR;
            case 7 -> CmEvent.Kind.UNREACHABLE;
            case 8 -> CmEvent.Kind.REJECTED;
            case 9 -> CmEvent.Kind.ESTABLISHED;
            case 10 -> CmEvent.Kind.DISCONNECTED;
            case 11 -> CmEvent.Kind.DEVICE_REMOVAL;
            case 14 -> CmEvent.Kind.ADDRESS_CHANGE;
            default -> CmEvent.Kind.OTHER;
        };
    }
}
