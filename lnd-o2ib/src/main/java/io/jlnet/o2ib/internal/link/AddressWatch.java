package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.o2ib.internal.control.ControlPlane;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.concurrent.TimeUnit;

/**
 * Notices that an address has moved to another RDMA port, as on a bond over two devices. The connection manager reports
 * that only if the bond's MAC address changes too. On the loop.
 */
final class AddressWatch {
    private static final long PERIOD = TimeUnit.SECONDS.toNanos(5);
    private static final long PERIOD_WHILE_DOWN = TimeUnit.MILLISECONDS.toNanos(500);

    private final ControlPlane control;
    private final Scheduler scheduler;
    private final Device device;
    private final int address;
    private final Runnable onMoved;
    private final Timer timer = new Timer(() -> check(false));
    private boolean running;
    private boolean portActive;

    AddressWatch(ControlPlane control, Device device, int address, Runnable onMoved) {
        this.control = control;
        this.scheduler = control.scheduler;
        this.device = device;
        this.address = address;
        this.onMoved = onMoved;
    }

    /** Starts the checks, or changes their period: a bond fails over some time after its port has gone down. */
    void onPortState(boolean active) {
        running = true;
        portActive = active;
        scheduleNext();
    }

    void stop() {
        running = false;
        scheduler.cancel(timer);
    }

    void onAddressChange() {
        check(true);
    }

    /** If the check itself fails, as for lack of descriptors, assumes a move only if one was reported. */
    private void check(boolean reported) {
        control.submit(this::hasSamePort, this::onChecked, why -> onChecked(!reported));
    }

    /** In a control job. A bond that is offloaded to the card fails over without the address leaving its port. */
    private boolean hasSamePort() throws VerbsException {
        long probe = control.verbs.createId();
        try {
            control.verbs.bind(probe, address, 0);
            Device now = control.verbs.deviceOf(probe);
            return now != null && now.context() == device.context() && now.port() == device.port();
        } finally {
            control.verbs.destroyId(probe);
        }
    }

    private void onChecked(boolean stayed) {
        if (!stayed) {
            onMoved.run();
        } else if (running) {
            scheduleNext();
        }
    }

    private void scheduleNext() {
        scheduler.schedule(timer, portActive ? PERIOD : PERIOD_WHILE_DOWN);
    }
}
