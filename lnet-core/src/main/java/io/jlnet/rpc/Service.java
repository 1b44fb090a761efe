package io.jlnet.rpc;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.access.Accessors;
import io.jlnet.internal.access.BodyLimit;
import io.jlnet.internal.access.ServiceSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A name, a handler for each operation code, and limits. Immutable; each {@code with} method returns a changed copy. */
public final class Service {
    static {
        Accessors.register(Service.class, Service::settings);
    }

    private final String name;
    private final Map<Integer, Handler> handlers;
    private final Map<Integer, InlineHandler> inlineHandlers;
    private final List<ServerInterceptor> interceptors = new ArrayList<>();
    private int quota = 512;
    private int quotaPerPeer = 128;
    private long replyCacheBytes = 16 << 20;
    private int maxBodyBytes = BodyLimit.DEFAULT;
    private @Nullable Executor executor;

    private Service(String name, Map<Integer, Handler> handlers, Map<Integer, InlineHandler> inlineHandlers) {
        this.name = name;
        this.handlers = new HashMap<>(handlers);
        this.inlineHandlers = new HashMap<>(inlineHandlers);
    }

    /** Returns a service with no operations. Clients call it by this name. */
    public static Service named(String name) {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("a service needs a name");
        }
        return new Service(name, Map.of(), Map.of());
    }

    /** Adds an operation whose handler runs on the executor, and so may block. */
    public Service with(int operation, Handler handler) {
        return changed(copy -> copy.handlers.put(unused(operation), requireNonNull(handler)));
    }

    /**
     * Adds an operation that is answered on the node's loop, with no bulk and a reply of at most 16 KiB. A request of up
     * to that size needs no allocation and no quota.
     */
    public Service withInline(int operation, InlineHandler handler) {
        return changed(copy -> copy.inlineHandlers.put(unused(operation), requireNonNull(handler)));
    }

    /**
     * Sets how many calls may run at once, in total and for one peer: 512 and 128 by default. Further calls wait. Up to
     * a quarter of the total, but no more than one peer's quota leaves over, is reserved for peers that run few calls.
     */
    public Service withQuotas(int inAll, int perPeer) {
        if (inAll < 1 || perPeer < 1) {
            throw new IllegalArgumentException("quotas must be positive, not " + inAll + " and " + perPeer);
        }
        return changed(copy -> {
            copy.quota = inAll;
            copy.quotaPerPeer = perPeer;
        });
    }

    /**
     * Sets the size of the cache for replies that a client may ask for again; 16 MiB by default. A call that is resent
     * after its reply was evicted has an unknown outcome.
     */
    public Service withReplyCacheBytes(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a size cannot be " + bytes);
        }
        return changed(copy -> copy.replyCacheBytes = bytes);
    }

    /** Sets the most bytes in the body of a request or a reply: from 16 KiB to 1 GiB, and 64 MiB by default. */
    public Service withMaxBodyBytes(int bytes) {
        return changed(copy -> copy.maxBodyBytes = BodyLimit.checked(bytes));
    }

    /** Runs handlers on an executor, not on a thread each. With {@code Runnable::run} they run on the node's loop. */
    public Service withExecutor(Executor handlerThreads) {
        return changed(copy -> copy.executor = requireNonNull(handlerThreads));
    }

    /** Adds an interceptor for all operations, after any earlier ones. Inline operations then allocate. */
    public Service withInterceptor(ServerInterceptor interceptor) {
        return changed(copy -> copy.interceptors.add(requireNonNull(interceptor)));
    }

    /** Returns the name. */
    public String name() {
        return name;
    }

    private ServiceSettings<Handler, InlineHandler, ServerInterceptor> settings() {
        return new ServiceSettings<>(
                Collections.unmodifiableMap(handlers),
                Collections.unmodifiableMap(inlineHandlers),
                List.copyOf(interceptors),
                quota,
                quotaPerPeer,
                replyCacheBytes,
                maxBodyBytes,
                executor);
    }

    private int unused(int operation) {
        if (handlers.containsKey(operation) || inlineHandlers.containsKey(operation)) {
            throw new IllegalArgumentException("service '" + name + "' already has operation " + operation);
        }
        return operation;
    }

    private Service changed(Consumer<Service> change) {
        Service copy = new Service(name, handlers, inlineHandlers);
        copy.interceptors.addAll(interceptors);
        copy.quota = quota;
        copy.quotaPerPeer = quotaPerPeer;
        copy.replyCacheBytes = replyCacheBytes;
        copy.maxBodyBytes = maxBodyBytes;
        copy.executor = executor;
        change.accept(copy);
        return copy;
    }
}
