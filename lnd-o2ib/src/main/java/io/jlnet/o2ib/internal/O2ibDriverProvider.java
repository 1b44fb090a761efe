package io.jlnet.o2ib.internal;

import io.jlnet.internal.driver.DeviceProbe;
import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.runtime.jvm.Preload;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.o2ib.internal.control.ControlPlane;
import io.jlnet.o2ib.internal.jnr.NativeProbe;
import io.jlnet.o2ib.internal.jnr.NativeVerbs;
import io.jlnet.o2ib.internal.verbs.Verbs;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Provides the o2ib driver. Native code loads only when a node gets its first o2ib net. */
public final class O2ibDriverProvider implements DriverProvider {
    private final Verbs.Factory factory;
    private final @Nullable DeviceProbe probe;
    private final Function<ControlPlane, ControlPlane.Stepper> steppers;

    /** Drives the system's RDMA devices. */
    public O2ibDriverProvider() {
        this.factory = NativeVerbs::open;
        this.probe = new NativeProbe();
        this.steppers = ControlThread::new;
    }

    public O2ibDriverProvider(Verbs.Factory factory) {
        this(factory, ControlThread::new);
    }

    public O2ibDriverProvider(Verbs.Factory factory, Function<ControlPlane, ControlPlane.Stepper> steppers) {
        this.steppers = steppers;
        this.factory = factory;
        this.probe = null;
    }

    @Override
    public @Nullable DeviceProbe probe() {
        return probe;
    }

    @Override
    public int netType() {
        return Net.O2IB.type();
    }

    @Override
    public Driver create(DriverContext context) throws LnetException {
        Preload.initialize(O2ibDriverProvider.class, """
                connection.Connection connection.ConnectionSet connection.Inbox connection.Outbox connection.Sinks
                connection.WriteWindow connection.WindowPool
                connection.Watchdog device.Domain link.Acceptance link.Dial link.Listener link.RdmaLink link.RdmaPeer
                verbs.CmEvent verbs.DeviceEvent verbs.Verbs wire.Checksum wire.IbType wire.Layout wire.Rejection
                """);
        return new O2ibDriver(factory.open(), context, steppers);
    }
}
