package io.jlnet.internal.rpc.transport;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.lnet.LnetException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listeners that interceptors have added to one call. */
public final class OutcomeListeners {
    private static final Logger LOG = LoggerFactory.getLogger(OutcomeListeners.class);
    private static final PeerLog LIMITED = new PeerLog(System::nanoTime, () -> {});

    private final List<Consumer<@Nullable LnetException>> listeners = new ArrayList<>();

    public void add(Consumer<@Nullable LnetException> listener) {
        listeners.add(requireNonNull(listener));
    }

    public boolean isEmpty() {
        return listeners.isEmpty();
    }

    /** Tells each once, the last first. One that throws affects neither the others nor the call. */
    public void tell(@Nullable LnetException failure) {
        while (!listeners.isEmpty()) {
            try {
                listeners.remove(listeners.size() - 1).accept(failure);
            } catch (RuntimeException | Error e) {
                LIMITED.warn(LOG, "An interceptor's outcome listener failed", e);
            }
        }
    }
}
