package io.jlnet.o2ib.internal.jnr;

import static java.util.Objects.requireNonNull;

import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One channel's share of the devices' asynchronous events. librdmacm opens each device once per process, and an event
 * can be read only once, so whichever channel reads it queues it for all that use the device and wakes them.
 */
final class DeviceEvents {
    private static final DeviceEvent.Kind[] KINDS = DeviceEvent.Kind.values();
    private static final int MAX_READS = 256;

    /** The channels that use each device context. Its lock guards all instances too. */
    private static final Map<Long, List<DeviceEvents>> REGISTRY = new HashMap<>();

    private final Libraries libraries;
    private final Waiter waiter;
    private final List<Long> contexts = new ArrayList<>();
    private final Set<Long> watchedWhenIdle = new HashSet<>();
    private final Queue<DeviceEvent> pending = new ArrayDeque<>();

    DeviceEvents(Libraries libraries, Waiter waiter) {
        this.libraries = libraries;
        this.waiter = waiter;
    }

    /** The caller keeps the context open until {@link #release} or {@link #close}, and subscribes to it once. */
    void subscribe(long context) throws VerbsException {
        synchronized (REGISTRY) {
            libraries.check("watching the device", libraries.shim.jl_watch_device(waiter.handle, context));
            // Drain earlier events before subscribing: a port may have recovered from its error long ago.
            read(context);
            REGISTRY.computeIfAbsent(context, unused -> new ArrayList<>()).add(this);
            contexts.add(context);
            IdleDevices.forget(OpenDevice.of(libraries.shim, context));
        }
    }

    /** For a device whose removal waits for this process, even after the last channel has closed. */
    void watchWhenIdle(long context) {
        synchronized (REGISTRY) {
            watchedWhenIdle.add(context);
        }
    }

    @Nullable
    DeviceEvent next() {
        synchronized (REGISTRY) {
            if (pending.isEmpty()) {
                List.copyOf(contexts).forEach(this::read);
            }
            return pending.poll();
        }
    }

    /**
     * Unsubscribes from a removed device, and the last channel to do so releases it. Soft-RoCE's removal waits for
     * that, and librdmacm would keep the device open until it next finds another.
     */
    void release(long context) {
        synchronized (REGISTRY) {
            pending.removeIf(event -> event.context() == context);
            if (contexts.contains(context)) {
                unsubscribe(context);
                if (!REGISTRY.containsKey(context)) {
                    OpenDevice.of(libraries.shim, context).release();
                }
            }
        }
    }

    void close() {
        synchronized (REGISTRY) {
            for (long context : List.copyOf(contexts)) {
                unsubscribe(context);
                if (watchedWhenIdle.contains(context) && !REGISTRY.containsKey(context)) {
                    IdleDevices.watch(OpenDevice.of(libraries.shim, context));
                }
            }
            pending.clear();
        }
    }

    private void read(long context) {
        long[] out = new long[2];
        for (int i = 0; i < MAX_READS; i++) {
            int result = libraries.shim.jl_next_device_event(context, out);
            if (result == -Libraries.EAGAIN) {
                return;
            }
            if (result < 0) {
                // The device is gone, and its descriptor would be ready for ever.
                publish(new DeviceEvent(DeviceEvent.Kind.DEVICE_FATAL, context, 0));
                usersOf(context).forEach(user -> user.unsubscribe(context));
                return;
            }
            if (out[0] >= 0) {
                publish(new DeviceEvent(KINDS[(int) out[0]], context, out[1]));
            }
        }
    }

    private void unsubscribe(long context) {
        libraries.shim.jl_unwatch_device(waiter.handle, context);
        contexts.remove(Long.valueOf(context));
        List<DeviceEvents> users = requireNonNull(REGISTRY.get(context));
        users.remove(this);
        if (users.isEmpty()) {
            REGISTRY.remove(context);
        }
    }

    private static void publish(DeviceEvent event) {
        for (DeviceEvents user : usersOf(event.context())) {
            user.pending.add(event);
            user.waiter.wake();
        }
    }

    private static List<DeviceEvents> usersOf(long context) {
        return List.copyOf(REGISTRY.getOrDefault(context, List.of()));
    }
}
