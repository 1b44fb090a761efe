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

/** Checks the top layers: reads and writes of growing size, with a peer that serves selftest. */
final class TransferChecks {
    /** No transfer starts after this time, because the peer ends a selftest session that is idle for 100 s. */
    static final Duration BUDGET = Duration.ofSeconds(60);

    /** The sizes are close together around the usual MTUs. The largest is repeated to put load on the path. */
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

    /** Checks the paths whose pings were answered, one after the other. */
    static void run(ManagedNode node, List<PathResult> paths, Duration timeout) throws InterruptedException {
        if (paths.isEmpty()) {
            return;
        }
        CheckedTransfers trial = new CheckedTransfers(node, paths.get(0).remote, timeout);
        try {
            trial.open();
            TransferChecks transfers = new TransferChecks(node, timeout, trial);
            for (PathResult path : paths) {
                transfers.transferAndCountRetransmits(path);
            }
        } catch (LnetException e) {
            paths.forEach(path -> path.setRemark(
                    "no transfers: " + e.getMessage() + "; " + e.diagnosis().fix()));
        } finally {
            trial.close();
        }
    }

    private void transferAndCountRetransmits(PathResult path) throws LnetException, InterruptedException {
        if (!path.source().net().isRdma()) {
            transferAllSizes(path);
            return;
        }
        HostSurvey survey = new HostSurvey();
        Snapshot host = survey.take();
        boolean passed = transferAllSizes(path);
        String name = requireNonNull(path.local).settings().interfaceName();
        RdmaPort port = new Nic(host.with(survey.countersLater(host)), name).port();
        Finding retransmits = passed && port != null ? RoceChecks.retransmits(port) : null;
        if (retransmits != null) {
            path.addFinding(retransmits);
        }
    }

    /** Stops at the first failure, since a hung transfer blocks later ones. Returns whether all passed. */
    private boolean transferAllSizes(PathResult path) throws InterruptedException {
        for (int size : SIZES) {
            for (Layer layer : List.of(Layer.READ, Layer.WRITE)) {
                if (System.nanoTime() - start > BUDGET.toNanos()) {
                    path.setRemark("the " + BUDGET.toSeconds() + " s for transfers are used up");
                    return false;
                }
                Kind kind = layer == Layer.READ ? Kind.READ : Kind.WRITE;
                LnetException failure = trial.transfer(path.source(), path.remote, kind, size);
                if (failure != null) {
                    path.fail(layer, explain(path, layer, size, failure));
                    return false;
                }
                path.onTransferPassed(layer, size);
            }
        }
        return true;
    }

    private Finding explain(PathResult path, Layer layer, int size, LnetException failure) throws InterruptedException {
        String what = "a " + layer.name().toLowerCase(Locale.ROOT) + " of " + size + " bytes";
        boolean hung = failure.reason() == Reason.TIMED_OUT || failure.reason() == Reason.CONNECTION_LOST;
        if (!hung || !stillPings(path) || path.largest(layer) == 0 || size > FULL_PACKET) {
            return new Finding(
                    Finding.Severity.ERROR,
                    failure.reason(),
                    what + " failed: " + failure.getMessage(),
                    failure.diagnosis());
        }
        String name = requireNonNull(path.local).settings().interfaceName();
        return PeerCause.MTU_MISMATCH.broken(
                "small messages pass and bulk hangs",
                "one of " + path.largest(layer) + " bytes passed, " + what + " did not (" + failure.getMessage()
                        + "), and a ping after it did" + mtuOf(name),
                IpChecks.mtuFix(path.remote));
    }

    /** A queue pair keeps order, so a hung transfer blocks the ping too. Then this disconnects and pings again. */
    private boolean stillPings(PathResult path) throws InterruptedException {
        if (pings(path)) {
            return true;
        }
        Fault why = new Fault(Reason.CONNECTION_LOST, "a transfer hung, and a ping behind it");
        node.inspect(admin -> {
            admin.giveUp(path.source(), path.remote, why);
            return true;
        });
        return pings(path);
    }

    private boolean pings(PathResult path) throws InterruptedException {
        try {
            node.ping(path.remote, path.source(), timeout).get();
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
