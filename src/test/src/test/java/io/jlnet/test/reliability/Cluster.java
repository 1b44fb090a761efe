package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Counters;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.test.contract.LoopbackNodes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Three nodes under load, and the faults that they must outlast. The hub lives throughout. It trades calls with its
 * twin, in this process, over o2ib and tcp; and with an outsider, in another, over tcp.
 */
final class Cluster implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration PACE = Duration.ofMillis(40);
    private static final int LONGEST_OUTAGE_MILLIS = 1500;

    @FunctionalInterface
    private interface Fault {
        void strike() throws Exception;
    }

    private final Random random = new Random(1);
    private final RdmaEnds rdma = new RdmaEnds();
    private final int port = new LoopbackNodes().port();
    private final Nid hubNid = LoopbackNodes.freshNid();
    private final Nid twinNid = LoopbackNodes.freshNid();
    private final Nid outsiderNid = LoopbackNodes.freshNid();
    private final Map<String, Fault> faults = new LinkedHashMap<>();
    private final Journal journal;
    private final LoadNode hub;
    private LoadNode twin;
    private Remote outsider;
    private long struck;

    Cluster(Journal journal) throws Exception {
        this.journal = journal;
        hub = new LoadNode(rdma.start(0, hubNid, port), journal);
        hub.addLanes(twinNid, TIMEOUT);
        hub.addLanes(outsiderNid, TIMEOUT);
        startTwin();
        startOutsider();

        faults.put("cancels", hub::cancel);
        faults.put("a reset of the outsider's connections", () -> forget(hub, outsiderNid));
        faults.put("a reset of the twin's connections", () -> forget(twin, hubNid));
        faults.put("a kill of the outsider", this::killOutsider);
        faults.put("a restart of the twin", this::restartTwin);
        faults.put("a pause of the outsider", this::pauseOutsider);
        faults.put(
                "a pause of the hub",
                () -> CompletableFuture.runAsync(this::outage, hub.node.loop()).join());
        faults.put("the o2ib net removed and added", () -> removeAndAdd(rdma.nids.get(0)));
        faults.put("the tcp net removed and added", () -> removeAndAdd(hubNid));
        if (RdmaEnds.areInMemory()) {
            faults.put("broken queue pairs", this::breakQueuePairs);
            faults.put("a cut RDMA cable", this::cutCable);
        }
    }

    /** Strikes with each fault once, in the midst of transfers, and demands progress on every call loop after each. */
    void round() throws Exception {
        List<String> order = new ArrayList<>(faults.keySet());
        Collections.shuffle(order, random);
        outsider.ask("run", PACE);
        for (String name : order) {
            try {
                pace(Duration.ZERO);
                Thread.sleep(5 + random.nextInt(20));
                pace(PACE);
                faults.get(name).strike();
                struck++;
                hub.awaitProgress();
                twin.awaitProgress();
                outsider.ask("progress");
                journal.assertNoFault();
                rdma.assertNoMisuse();
            } catch (Exception | AssertionError e) {
                throw new AssertionError("after " + name + ": " + e.getMessage(), e);
            }
        }
    }

    /** Lets all calls end, and reads this process's gauges. */
    Map<Gauge, Long> rest() throws Exception {
        hub.rest();
        twin.rest();
        outsider.ask("rest");
        hub.awaitIdle();
        twin.awaitIdle();
        outsider.ask("idle");
        Map<Gauge, Long> gauges = Gauge.read();
        gauges.merge(Gauge.PINNED, rdma.pinnedInMemory() >> 10, Long::sum);
        assertThat(gauges.get(Gauge.PINNED)).as("pinned memory").isPositive();
        return gauges;
    }

    private void pace(Duration pause) {
        hub.run(pause);
        twin.run(pause);
    }

    private void outage() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(LONGEST_OUTAGE_MILLIS)));
    }

    private void startTwin() throws LnetException {
        twin = new LoadNode(rdma.start(1, twinNid, port), journal);
        twin.addLanes(hubNid, TIMEOUT);
    }

    private void startOutsider() throws Exception {
        outsider = Remote.loadNode(outsiderNid, port, journal);
        outsider.ask("call", hubNid, TIMEOUT, PACE);
    }

    private static void forget(LoadNode loadNode, Nid peer) throws LnetException {
        loadNode.node
                .topology()
                .removePeer(loadNode.node.topology().transportTo(peer).peer());
    }

    private void killOutsider() throws Exception {
        outsider.close();
        startOutsider();
    }

    private void restartTwin() throws LnetException {
        twin.close();
        outage();
        startTwin();
        twin.run(PACE);
    }

    private void pauseOutsider() throws Exception {
        outsider.signal("STOP");
        outage();
        outsider.signal("CONT");
    }

    private void removeAndAdd(Nid nid) throws LnetException {
        hub.node.removeNet(nid);
        outage();
        hub.node.addNet(NetConfig.of(nid));
    }

    private void breakQueuePairs() {
        FakeHost host = rdma.host(random.nextInt(2));
        host.queuePairs().forEach(queuePair -> host.breakQueuePair(queuePair.number()));
    }

    private void cutCable() {
        rdma.host(0).cut();
        outage();
        outage();
        rdma.host(0).mend();
    }

    /** After {@link #rest}: closes the nodes, and checks that they have given everything back. */
    void finish() throws Exception {
        hub.assertPoolIsWhole();
        close();
        rdma.assertNoMisuse();
        rdma.assertAllFreed();
        journal.assertNoFault();
    }

    @Override
    public void close() {
        outsider.close();
        twin.close();
        hub.close();
    }

    @Override
    public String toString() {
        Counters counters = hub.node.counters();
        return struck + " faults; the hub's calls: " + hub.successes() + " good, " + hub.failures() + " failed; "
                + ((counters.sentBytes() + counters.receivedBytes()) >> 20) + " MiB through it; transport to the twin: "
                + hub.node.topology().transportTo(twinNid).net();
    }
}
