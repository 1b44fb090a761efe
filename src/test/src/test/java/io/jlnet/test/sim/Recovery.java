package io.jlnet.test.sim;

import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Once the faults have stopped: demands that all work ends, all credits come back and every pair works again. */
final class Recovery {
    /** Well above the longest of the time-outs that a machine is given, of which two may follow each other. */
    private static final long PATIENCE = 180 * Clock.SECOND;

    private static final long TIMEOUT = 3 * Clock.SECOND;

    private final Cluster cluster;
    private final Workload workload;
    private final SimulationContext context;

    Recovery(Cluster cluster, Workload workload) {
        this.cluster = cluster;
        this.workload = workload;
        this.context = cluster.context;
    }

    void awaitReleases() {
        await(
                Check.OUTCOME,
                () -> workload.unreleased().stream()
                        .map(job -> job + (job.isDecided() ? " is not released" : " has no outcome"))
                        .findFirst()
                        .orElse(null));
    }

    /** A first try may fail, since only that reveals a connection whose far end is gone. */
    void requireEveryPairWorks() {
        await(
                Check.PROGRESS,
                () -> cluster.machines.stream()
                        .filter(each -> !each.node.nodeInterfaces.areAllOpen())
                        .map(each -> each + " cannot start an interface")
                        .findFirst()
                        .orElse(null));
        List<JobSpec> left = proofs();
        await(Check.PROGRESS, () -> {
            List<Job> tries = left.stream().map(workload::start).toList();
            awaitReleases();
            left.clear();
            List<Job> failed = tries.stream().filter(job -> !job.succeeded()).toList();
            failed.forEach(job -> left.add(job.spec));
            return failed.isEmpty() ? null : failed.get(0) + " fails with " + failed.get(0).failure;
        });
    }

    /** A transfer and a call between each two ends, and a transfer over each way that two machines have. */
    private List<JobSpec> proofs() {
        List<JobSpec> proofs = new ArrayList<>();
        for (Machine from : cluster.ends) {
            for (Machine to : cluster.ends) {
                if (from != to && !to.isClient()) {
                    proofs.add(proof(JobSpec.Kind.PUT, JobSpec.Kind.GET, from, Nid.ANY, to, to.nids.get(0)));
                    proofs.add(proof(JobSpec.Kind.PULL, JobSpec.Kind.PUSH, from, Nid.ANY, to, to.nids.get(0)));
                }
            }
            for (Machine to : cluster.machines) {
                for (Nid source : from.nids) {
                    to.nids.stream()
                            .filter(target ->
                                    from != to && !to.isClient() && target.net().equals(source.net()))
                            .forEach(target ->
                                    proofs.add(proof(JobSpec.Kind.PUT, JobSpec.Kind.GET, from, source, to, target)));
                }
            }
        }
        return proofs;
    }

    private JobSpec proof(JobSpec.Kind one, JobSpec.Kind other, Machine from, Nid source, Machine to, Nid target) {
        int length = source == Nid.ANY ? 5000 : 100;
        return new JobSpec(context.random.oneIn(2) ? one : other, from, source, to, target, length, TIMEOUT, true);
    }

    /** Demands that no node has a record of a client's earlier life. */
    void awaitClientsForgotten() {
        await(
                Check.LEAK,
                () -> cluster.machines.stream()
                        .flatMap(each -> each.node.engine.peers.peers().stream()
                                .flatMap(peer -> peer.interfaces().stream())
                                .filter(remote ->
                                        remote.nid.isClient() && !cluster.nids().contains(remote.nid))
                                .map(remote -> each + " still knows " + remote.nid))
                        .findFirst()
                        .orElse(null));
    }

    /** Pings never quite stop, so this waits for a moment between them. */
    void awaitCredits() {
        await(
                Check.CREDITS,
                () -> cluster.machines.stream()
                        .map(each -> each.node.credits.outstanding())
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseGet(() -> RdmaCredits.outstanding(cluster)));
    }

    /** Waits until there is no complaint, asking ever more rarely. */
    private void await(Check check, Supplier<String> complaints) {
        long deadline = context.clock.now() + PATIENCE;
        String complaint;
        for (long wait = Clock.MILLI;
                (complaint = complaints.get()) != null;
                wait = Math.min(2 * wait, 512 * Clock.MILLI)) {
            if (context.clock.now() > deadline) {
                context.fail(check, "long after the last fault, " + complaint, null);
            }
            context.pass(wait);
        }
    }
}
