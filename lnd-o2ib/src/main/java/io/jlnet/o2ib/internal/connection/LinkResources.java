package io.jlnet.o2ib.internal.connection;

import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.internal.control.ControlPlane;
import io.jlnet.o2ib.internal.device.CompletionQueues;
import io.jlnet.o2ib.internal.device.Domain;
import io.jlnet.o2ib.internal.device.SlotPool;
import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.verbs.ReceiveBatch;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all the connections of one interface share. */
public final class LinkResources {
    private static final Logger LOG = LoggerFactory.getLogger(LinkResources.class);
    private static final int MAX_DRAIN_POLLS = 64;

    public final ControlPlane control;
    public final Scheduler scheduler;
    public final LinkHost host;
    public final Guards guards;
    public final Domain domain;
    private final long defaultTimeoutNanos;

    final CompletionQueues queues;
    final SlotPool<RdmaTransfer> sourceSlots;
    final SlotPool<RdmaTransfer> sinkSlots;
    final Registrations registrations;
    final SendBatch sendBatch = new SendBatch();
    final ReceiveBatch receiveBatch = new ReceiveBatch();
    final ConnectionTable connections = new ConnectionTable();
    private final CompletionQueues.Handler dispatch = this::onCompletion;
    private final Set<String> reportedShortfalls = new HashSet<>();

    /** In a control job. */
    public LinkResources(
            ControlPlane control,
            DriverContext context,
            Registrations registrations,
            Device device,
            SinkProtection protection,
            NetConfig config,
            LinkHost host)
            throws VerbsException, LnetException {
        this.control = control;
        this.scheduler = context.scheduler();
        this.host = host;
        this.guards = context.guards();
        this.registrations = registrations;
        this.defaultTimeoutNanos = context.settings().timeout().toNanos();
        this.domain = new Domain(control.verbs, device, protection, config, context.pinBudget());
        try {
            this.queues = new CompletionQueues(domain);
        } catch (VerbsException e) {
            domain.close();
            throw e;
        }
        this.sourceSlots = new SlotPool<>(domain, control, false);
        this.sinkSlots = new SlotPool<>(domain, control, true);
    }

    /** Returns how long a connection may go without progress, which may change while the link runs. */
    public long timeoutNanos() {
        return host.timeoutNanos(defaultTimeoutNanos);
    }

    /** Counts and logs a breach of the protocol, and returns it as a fault. */
    public Fault protocolError(Object peer, String what) {
        host.protocolError();
        guards.malformed(peer, what);
        return new Fault(Reason.PROTOCOL_ERROR, what);
    }

    /** Counts and logs a wait that has gone on for too long, and returns it as a fault. */
    public Fault stalled(Nid peer, String what) {
        guards.stalled(peer + ": " + what);
        return new Fault(Reason.TIMED_OUT, what);
    }

    /** Logs a reduced queue pair once for each size, since every connection would report the same. */
    void reportShortfall(@Nullable String shortfall) {
        if (shortfall != null && reportedShortfalls.add(shortfall)) {
            guards.log.warn(LOG, "A queue pair on {} is smaller than wanted: {}", domain.device.name(), shortfall);
        }
    }

    public int poll() {
        int count = queues.poll(dispatch);
        if (count < 0) {
            onCompletionQueueError();
        }
        return Math.abs(count);
    }

    /** Returns false if there is work after all. */
    public boolean arm() {
        if (!queues.arm()) {
            onCompletionQueueError();
            return false;
        }
        return poll() == 0;
    }

    /** Handles pending completions, since a disconnect event may overtake the last messages. */
    void drainCompletions() {
        int polls = 0;
        while (poll() >= Completions.CAPACITY && polls < MAX_DRAIN_POLLS) {
            polls++;
        }
    }

    private void onCompletion(long id, int status, int length) {
        Connection connection = connections.find(id);
        if (connection != null) {
            connection.onCompletion(id, status, length);
        }
    }

    /** Handles the events that are about a queue. */
    public void onQueueEvent(DeviceEvent event) {
        if (event.kind() != DeviceEvent.Kind.COMPLETION_QUEUE_ERROR) {
            connections.all().forEach(connection -> connection.onQueuePairEvent(event));
        } else if (queues.retire(event.subject())) {
            onCompletionQueueError();
        }
    }

    private void onCompletionQueueError() {
        Fault why = new Fault(Reason.DEVICE_ERROR, "a completion queue of " + domain.device.name() + " failed");
        connections.all().forEach(connection -> connection.close(why));
    }

    /** Runs an action once no connection is left, not even a closing one. */
    public void whenEmpty(Runnable action) {
        connections.whenEmpty(action);
    }

    /** In a control job, once it is empty. */
    public void dispose() {
        sourceSlots.close();
        sinkSlots.close();
        queues.close();
        domain.close();
    }
}
