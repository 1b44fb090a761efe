package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.status.FaultStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The node's part of {@code doctor}: the peer check and the RDMA loopback transfer. Thread-safe. */
public final class DoctorCommands {
    private interface Check {
        Reply run() throws InterruptedException, LnetException;
    }

    private final ManagedNode node;
    /** Checks run one at a time, since each deletes the peers that it added. */
    private final Semaphore running = new Semaphore(1);

    public DoctorCommands(ManagedNode node) {
        this.node = node;
    }

    /** Returns the peer that a request names. */
    public static Nid peerOf(Request request) {
        Nid peer = Nid.resolve(request.text("peer"));
        if (peer.equals(Nid.ANY) || peer.net().equals(Net.LO)) {
            throw new IllegalArgumentException("--peer takes the NID of one peer, not " + peer);
        }
        return peer;
    }

    /** Returns how long {@code doctor peer} can take. */
    public static Duration longest(Request request) {
        return PeerCheck.longest(request.timeout()).plus(request.timeout());
    }

    public Reply peer(Request request) throws LnetException {
        Nid source = request.has("source") ? Nid.resolve(request.text("source")) : Nid.ANY;
        Predicate<Nid> chosen =
                local -> source.equals(Nid.ANY) || source.equals(local) || source.equals(local.withoutPort());
        if (node.nids().stream().noneMatch(chosen) && !source.equals(Nid.ANY)) {
            throw new LnetException(Reason.NO_SUCH_NET, "the source " + source + " is no NID of the running node");
        }
        return peer(request, new PeerSources() {
            @Override
            public boolean includes(Nid local) {
                return chosen.test(local);
            }
        });
    }

    public Reply peer(Request request, PeerSources sources) throws LnetException {
        request.allowOnly("peer", "timeout", "source");
        Nid peer = peerOf(request);
        Duration timeout = request.timeout();
        return runExclusively(timeout, () -> {
            List<PathResult> paths = new ArrayList<>();
            for (Nid target : sources.targetsFor(peer)) {
                paths.addAll(PeerCheck.run(node, target, timeout, sources));
            }
            List<Finding> general = sources.review(paths);
            IpChecks.mtu(paths);
            List<FaultStatus> faults = node.inspect(Admin::faults);
            Stream<Finding> ofRules =
                    faults.isEmpty() ? Stream.empty() : Stream.of(FaultRuleCheck.active(NodeFacts.describe(faults)));
            return FindingsSummary.of(
                    Tree.of(
                            "paths",
                            paths.stream().map(DoctorCommands::describe).toList()),
                    Stream.of(paths.stream().flatMap(path -> path.findings().stream()), general.stream(), ofRules)
                            .flatMap(findings -> findings)
                            .sorted(Comparator.comparing(Finding::severity))
                            .toList(),
                    peer + (paths.stream().anyMatch(PathResult::lacksBulk) ? "; bulk was not tried" : ""),
                    List.of());
        });
    }

    public Reply loopback(Request request) throws LnetException {
        request.allowOnly("if");
        return runExclusively(
                Duration.ofSeconds(1),
                () -> Reply.of(Tree.of("loopback", LoopbackTransfer.test(node, request.text("if")))));
    }

    private Reply runExclusively(Duration maxWait, Check check) throws LnetException {
        try {
            if (!running.tryAcquire(maxWait.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new LnetException(Reason.BUSY, "another doctor command is running in this node; try again");
            }
            try {
                return check.run();
            } finally {
                running.release();
            }
        } catch (InterruptedException e) {
            return Reply.interrupted();
        }
    }

    private static Map<String, Object> describe(PathResult path) {
        Map<String, Object> tree =
                Tree.of("from", path.local == null ? "none" : path.source().toString(), "to", path.remote.toString());
        for (Layer layer : Layer.values()) {
            tree.put(Tree.word(layer), Tree.word(path.stateOf(layer)));
        }
        if (path.stateOf(Layer.READ) != PathResult.State.SKIPPED) {
            tree.put("largest_read", path.largest(Layer.READ));
            tree.put("largest_write", path.largest(Layer.WRITE));
        }
        if (!path.remark().isEmpty()) {
            tree.put("remark", path.remark());
        }
        return tree;
    }
}
