package io.jlnet.o2ib.script;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Stands in for the engine above a link: gives the verdicts that a test has set, and records the rest. */
public final class ScriptedEngine implements LinkHost {
    public final List<Arrival> arrivals = new ArrayList<>();
    public final List<Long> peersUp = new ArrayList<>();
    public final List<Fault> peersDown = new ArrayList<>();

    public Inbound.Verdict verdict = Inbound.Verdict.ACCEPT;
    /** Where payloads go and replies come from. Longer messages are truncated. */
    public Memory store = Memory.EMPTY;

    public int protocolErrors;
    public boolean up = true;
    public String lostBy;
    public boolean admitsPeers = true;
    public boolean routes;
    public Fault plainNidHolder;
    public int claims;
    /** Runs inside each submit. */
    public Runnable onSubmit = () -> {};

    /** A message that the link handed up. */
    public final class Arrival extends Inbound {
        public int finishes;
        public Fault failure;
        private Resumer resumer;

        @Override
        public Verdict submit(Resumer later) {
            resumer = later;
            onSubmit.run();
            return decide(verdict);
        }

        public void resume(Verdict decided) {
            resumer.resume(this, decide(decided));
        }

        @Override
        public void finish(Fault why) {
            finishes++;
            failure = why;
        }

        private Verdict decide(Verdict decided) {
            if (decided == Verdict.ACCEPT) {
                long wanted = direct ? Integer.toUnsignedLong(header.length) : header.payloadLength;
                memory = store;
                length = (int) Math.min(store.length(), wanted);
            }
            return decided;
        }
    }

    /** A message that was handed to the link. */
    public static final class Departure extends Outbound {
        public int endings;
        public boolean withdrawn;
        public int fetchedCount = -1;
        public Fault failure;
        public boolean mayHaveArrived;

        @Override
        public void sent() {
            endings++;
        }

        @Override
        public void fetched(int count) {
            endings++;
            fetchedCount = count;
        }

        @Override
        public void failed(Fault why, boolean arrived) {
            endings++;
            failure = why;
            mayHaveArrived = arrived;
        }
    }

    @Override
    public InboundSource inboundsFrom(Nid sender) {
        return () -> {
            Arrival arrival = new Arrival();
            arrival.sender = sender;
            arrivals.add(arrival);
            return arrival;
        };
    }

    @Override
    public void peerUp(Nid peer, long incarnation) {
        peersUp.add(incarnation);
    }

    @Override
    public void peerDown(Nid peer, Fault why) {
        peersDown.add(why);
    }

    @Override
    public boolean routesWith(Nid peer) {
        return routes;
    }

    @Override
    public void claimPlainNid(Consumer<Fault> done) {
        claims++;
        done.accept(plainNidHolder);
    }

    @Override
    public boolean admits(Nid peer) {
        return admitsPeers;
    }

    /** The driver's own timeout, or 0. */
    public long timeoutNanos;

    @Override
    public long timeoutNanos(long byDefault) {
        return timeoutNanos == 0 ? byDefault : timeoutNanos;
    }

    @Override
    public void protocolError() {
        protocolErrors++;
    }

    @Override
    public void setUp(boolean nowUp) {
        up = nowUp;
    }

    @Override
    public void deviceLost(String what) {
        lostBy = what;
        setUp(false);
    }
}
