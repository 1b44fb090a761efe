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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The node's part of {@code doctor}: the ladder to a peer, and the loopback through its devices. Thread-safe. */
public final class DoctorCommands {
    private interface Examination {
        Reply run() throws InterruptedException;
    }

    private final ManagedNode node;
    /** One at a time, since each deletes the peers that it has brought. */
    private final Semaphore turn = new Semaphore(1);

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
        return peer(request, PeerCheck.Sources.FIXED);
    }

    public Reply peer(Request request, PeerCheck.Sources sources) throws LnetException {
        request.allowOnly("peer", "timeout");
        Nid peer = peerOf(request);
        Duration timeout = request.timeout();
        return inTurn(timeout, () -> {
            List<PathResult> climbs = PeerCheck.climb(node, peer, timeout, sources);
            List<FaultStatus> faults = node.inspect(Admin::faults);
            Stream<Finding> ofRules =
                    faults.isEmpty() ? Stream.empty() : Stream.of(FaultRuleCheck.active(NodeFacts.describe(faults)));
            return FindingsSummary.of(
                    Tree.of(
                            "paths",
                            climbs.stream().map(DoctorCommands::describe).toList()),
                    Stream.concat(climbs.stream().flatMap(climb -> climb.findings().stream()), ofRules)
                            .sorted(Comparator.comparing(Finding::severity))
                            .toList(),
                    peer.toString(),
                    List.of());
        });
    }

    public Reply loopback(Request request) throws LnetException {
        request.allowOnly("if");
        return inTurn(
                Duration.ofSeconds(1),
                () -> Reply.of(Tree.of("loopback", LoopbackTransfer.test(node, request.text("if")))));
    }

    private Reply inTurn(Duration patience, Examination examination) throws LnetException {
        try {
            if (!turn.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new LnetException(Reason.BUSY, "another doctor is at work in this node; try again");
            }
            try {
                return examination.run();
            } finally {
                turn.release();
            }
        } catch (InterruptedException e) {
            return Reply.interrupted();
        }
    }

    private static Map<String, Object> describe(PathResult climb) {
        Map<String, Object> tree = Tree.of(
                "from", climb.local == null ? "none" : climb.source().toString(), "to", climb.remote.toString());
        for (Layer rung : Layer.values()) {
            tree.put(Tree.word(rung), Tree.word(climb.stateOf(rung)));
        }
        if (climb.stateOf(Layer.READ) != PathResult.State.SKIPPED) {
            tree.put("largest_read", climb.largest(Layer.READ));
            tree.put("largest_write", climb.largest(Layer.WRITE));
        }
        if (!climb.remark().isEmpty()) {
            tree.put("remark", climb.remark());
        }
        return tree;
    }
}
