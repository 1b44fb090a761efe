package io.jlnet.internal.ops.doctor;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.host.HostSurvey;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.RdmaPort;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.selftest.load.CheckedTransfers;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;

/** The top rungs: reads and writes of growing size, with a peer that serves selftest. */
final class TransferChecks {
    /** No transfer starts later. A session lasts 100 s without a word from us. */
    static final Duration BUDGET = Duration.ofSeconds(60);

    /** Close together around the usual MTUs, and the largest again as a load. */
    private static final int[] SIZES = {
        64, 512, 1024, 2048, 4096, 16 << 10, 64 << 10, 256 << 10, Node.MTU, Node.MTU, Node.MTU
    };
    /** Whatever the MTU, a transfer of this size has a full packet. */
    private static final int FULL_PACKET = 64 << 10;

    private final ManagedNode node;
    private final Duration timeout;
    private final CheckedTransfers trial;
    private final long start = System.nanoTime();

    private TransferChecks(ManagedNode node, Duration timeout, CheckedTransfers trial) {
        this.node = node;
        this.timeout = timeout;
        this.trial = trial;
    }

    /** Takes the pairs whose pings were answered, one after the other. */
    static void climb(ManagedNode node, List<PathResult> climbs, Duration timeout) throws InterruptedException {
        if (climbs.isEmpty()) {
            return;
        }
        CheckedTransfers trial = new CheckedTransfers(node, climbs.get(0).remote, timeout);
        try {
            trial.open();
            TransferChecks transfers = new TransferChecks(node, timeout, trial);
            for (PathResult climb : climbs) {
                transfers.growWatched(climb);
            }
        } catch (LnetException e) {
            climbs.forEach(climb -> climb.leave(
                    "no transfers: " + e.getMessage() + "; " + e.diagnosis().fix()));
        } finally {
            trial.close();
        }
    }

    private void growWatched(PathResult climb) throws LnetException, InterruptedException {
        if (!climb.source().net().isRdma()) {
            grow(climb);
            return;
        }
        HostSurvey survey = new HostSurvey();
        Snapshot host = survey.take();
        boolean passed = grow(climb);
        String name = requireNonNull(climb.local).settings().interfaceName();
        RdmaPort port = new Nic(host.with(survey.countersLater(host)), name).port();
        Finding rise = passed && port != null ? RoceChecks.retransmits(port) : null;
        if (rise != null) {
            climb.find(rise);
        }
    }

    /** Stops at the first failure, since what hangs holds up all behind it. Returns whether all passed. */
    private boolean grow(PathResult climb) throws InterruptedException {
        for (int size : SIZES) {
            for (Layer rung : List.of(Layer.READ, Layer.WRITE)) {
                if (System.nanoTime() - start > BUDGET.toNanos()) {
                    climb.leave("the " + BUDGET.toSeconds() + " s for transfers are used up");
                    return false;
                }
                Kind kind = rung == Layer.READ ? Kind.READ : Kind.WRITE;
                LnetException failure = trial.transfer(climb.source(), climb.remote, kind, size);
                if (failure != null) {
                    climb.fail(rung, explain(climb, rung, size, failure));
                    return false;
                }
                climb.moved(rung, size);
            }
        }
        return true;
    }

    private Finding explain(PathResult climb, Layer rung, int size, LnetException failure) throws InterruptedException {
        String what = "a " + rung.name().toLowerCase(Locale.ROOT) + " of " + size + " bytes";
        boolean hung = failure.reason() == Reason.TIMED_OUT || failure.reason() == Reason.CONNECTION_LOST;
        if (!hung || !stillPings(climb) || climb.largest(rung) == 0 || size > FULL_PACKET) {
            return new Finding(
                    Finding.Severity.ERROR,
                    failure.reason(),
                    what + " failed: " + failure.getMessage(),
                    failure.diagnosis());
        }
        String name = requireNonNull(climb.local).settings().interfaceName();
        return PeerCause.MTU_MISMATCH.broken(
                "small messages pass and bulk hangs",
                "one of " + climb.largest(rung) + " bytes passed, " + what + " did not (" + failure.getMessage()
                        + "), and a ping after it did" + mtuOf(name),
                "give both hosts' interfaces and every switch port between them the same MTU; 'ping -M do -s SIZE "
                        + climb.remote.inetAddress().getHostAddress() + "' shows what passes");
    }

    /** A queue pair keeps order, so that what hangs holds up the ping, and all else, until the connection ends. */
    private boolean stillPings(PathResult climb) throws InterruptedException {
        if (pings(climb)) {
            return true;
        }
        Fault why = new Fault(Reason.CONNECTION_LOST, "a transfer hung, and a ping behind it");
        node.inspect(admin -> {
            admin.giveUp(climb.source(), climb.remote, why);
            return true;
        });
        return pings(climb);
    }

    private boolean pings(PathResult climb) throws InterruptedException {
        try {
            node.ping(climb.remote, climb.source(), timeout).get();
            return true;
        } catch (ExecutionException e) {
            return false;
        }
    }

    private static String mtuOf(String name) {
        try {
            NetworkInterface device = NetworkInterface.getByName(name);
            return device == null ? "" : "; the MTU of " + name + " is " + device.getMTU();
        } catch (SocketException e) {
            return "";
        }
    }
}
