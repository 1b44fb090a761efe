package io.jlnet.o2ib.internal.control;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.ControlEvent;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the verbs calls that may take milliseconds, in order and off the loop, and hands their results and the
 * connection manager's events back to the loop. Whoever drives it calls {@link #step}.
 */
public final class ControlPlane {
    private static final Logger LOG = LoggerFactory.getLogger(ControlPlane.class);
    private static final int BUDGET = 16;

    /** Blocking work. */
    @FunctionalInterface
    public interface Job<T> {
        T run() throws VerbsException, LnetException;
    }

    /** Whatever calls {@link #step}: a thread, or a simulation. */
    public interface Stepper {
        /** The caller is about to wait for a job. */
        default void beforeWait() {}

        /** Ends, after the jobs that there are. */
        void stop();
    }

    public final Verbs verbs;
    public final Scheduler scheduler;
    private final Consumer<DeviceEvent> onDeviceEvent;
    private final Queue<Runnable> jobs = new ConcurrentLinkedQueue<>();
    // Used in step only, so an id's handle cannot be reused between reading an event and finding its owner.
    final Map<Long, CmId> ids = new HashMap<>();

    public ControlPlane(Verbs verbs, Scheduler scheduler, Consumer<DeviceEvent> onDeviceEvent) {
        this.verbs = verbs;
        this.scheduler = scheduler;
        this.onDeviceEvent = onDeviceEvent;
    }

    /** Runs a job, and then one of the two consumers on the loop. */
    public <T> void submit(Job<T> job, Consumer<T> onResult, Consumer<Fault> onFault) {
        enqueue(() -> {
            try {
                T result = attempt(job);
                scheduler.execute(() -> onResult.accept(result));
            } catch (LnetException e) {
                scheduler.execute(() -> onFault.accept(Fault.of(e)));
            }
        });
    }

    /** Runs calls that free something, and then an action on the loop whatever happened. */
    public void release(Runnable calls, Runnable then) {
        enqueue(() -> {
            try {
                calls.run();
            } finally {
                scheduler.execute(then);
            }
        });
    }

    /** Runs a job and waits for it. Not from the loop. */
    public <T> T call(Stepper stepper, Job<T> job) throws LnetException {
        CompletableFuture<T> result = new CompletableFuture<>();
        enqueue(() -> {
            try {
                result.complete(attempt(job));
            } catch (LnetException | Error e) {
                HeapReserve.awaitRoom();
                result.completeExceptionally(e);
            }
        });
        stepper.beforeWait();
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (LnetException) requireNonNull(e.getCause());
        }
    }

    private static <T> T attempt(Job<T> job) throws LnetException {
        try {
            return job.run();
        } catch (VerbsException e) {
            throw translate(e);
        } catch (RuntimeException | Error e) {
            HeapReserve.awaitRoom();
            LOG.error("An RDMA call failed unexpectedly", e);
            throw new LnetException(Reason.SYSTEM_ERROR, e.toString(), e);
        }
    }

    public static LnetException translate(VerbsException e) {
        return switch (e.errno()) {
            case VerbsException.ENOMEM ->
                new LnetException(
                        Reason.OUT_OF_MEMORY,
                        e.getMessage() + "; the locked-memory limit (ulimit -l) may be too low",
                        e);
            case VerbsException.ENETUNREACH, VerbsException.EHOSTUNREACH ->
                new LnetException(Reason.NO_ROUTE, String.valueOf(e.getMessage()), e);
            default -> new LnetException(Reason.DEVICE_ERROR, String.valueOf(e.getMessage()), e);
        };
    }

    private void enqueue(Runnable job) {
        jobs.add(job);
        verbs.wakeEvents();
    }

    /** Does a bounded amount of work, and returns how much. */
    public int step() {
        int ran = 0;
        for (Runnable job; ran < BUDGET && (job = jobs.poll()) != null; ran++) {
            HeapReserve.awaitRoom();
            job.run();
        }
        int read = 0;
        for (ControlEvent event;
                read < BUDGET && HeapReserve.hasRoom() && (event = verbs.nextEvent()) != null;
                read++) {
            if (event instanceof CmEvent cm) {
                forward(cm);
            } else if (event instanceof DeviceEvent device) {
                scheduler.execute(() -> onDeviceEvent.accept(device));
            }
        }
        return ran + read;
    }

    private void forward(CmEvent event) {
        if (event.kind() != CmEvent.Kind.CONNECT_REQUEST) {
            CmId subject = ids.get(event.id());
            if (subject != null) {
                scheduler.execute(() -> subject.deliver(subject, event));
            }
            return;
        }
        CmId listener = ids.get(event.listenerId());
        CmId request = new CmId(this);
        request.adopt(event.id());
        if (listener == null) {
            request.destroy();
        } else {
            scheduler.execute(() -> listener.deliver(request, event));
        }
    }
}
