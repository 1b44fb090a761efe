package io.jlnet.internal.ops.selftest.traffic;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;

/** The client's side of one test: units that each keep one RPC in flight. */
public final class TestClient {
    /** The most units of one session or one run. */
    public static final int MAX_UNITS = 16384;

    /** Gets the result of each RPC, except those that are aborted. */
    public interface Observer {
        /** An RPC is about to be sent. Returns a time, which comes back with its success. */
        default long onStart() {
            return 0;
        }

        default void onSuccess(long startedAt) {}

        void onFailure(Nid server, LnetException failure);

        /** An RPC, failed or aborted, has ended without a reply. */
        default void onUnanswered(Nid server) {}

        /** The last unit has ended. */
        default void onIdle() {}
    }

    final Srpc srpc;
    final Payloads payloads;
    final Workload workload;
    final int features;
    final Observer observer;

    private final List<TestUnit> units = new ArrayList<>();
    private int active;

    public TestClient(Srpc srpc, Payloads payloads, Workload workload, int features, Observer observer) {
        this.srpc = srpc;
        this.payloads = payloads;
        this.workload = workload;
        this.features = features;
        this.observer = observer;
    }

    public void addUnits(Destination server, int count) {
        for (int i = 0; i < count; i++) {
            units.add(new TestUnit(this, server));
        }
    }

    /** Starts every unit of an idle test, for so many RPCs each; a negative number is until it is stopped. */
    public void run(int loops, boolean stopOnError) {
        active = units.size();
        units.forEach(unit -> unit.run(loops, stopOnError));
    }

    /** Starts no more RPCs. */
    public void stop() {
        units.forEach(TestUnit::stop);
    }

    /** Stops, and gives up on the RPCs in flight. */
    public void abort() {
        stop();
        units.forEach(TestUnit::abort);
    }

    public int activeUnits() {
        return active;
    }

    void onUnitEnd() {
        if (--active == 0) {
            observer.onIdle();
        }
    }
}
