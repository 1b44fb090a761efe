package io.jlnet.internal.control;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.status.ManagedNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** {@code ping} and {@code discover}. Many peers are asked at once. */
final class Probes {
    /** Half of the default credits: a silent peer holds one, and a ping that waits for a credit uses up its time. */
    private static final int AT_ONCE = 128;

    private Probes() {}

    static Reply ping(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("nids", "timeout", "source");
        Duration timeout = request.timeout();
        Nid source = request.has("source") ? Nid.resolve(request.text("source")) : Nid.ANY;
        if (!source.equals(Nid.ANY) && !source.equals(Nid.LO) && !node.nids().contains(source)) {
            throw new LnetException(
                    Reason.NO_SUCH_NET, "the source " + source + " is not one of this node's NIDs, " + node.nids());
        }
        return probe(request, peer -> node.ping(peer, source, timeout));
    }

    static Reply discover(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("nids", "timeout");
        Duration timeout = request.timeout();
        return probe(request, peer -> node.discover(peer, timeout));
    }

    private static Reply probe(Request request, Function<Nid, CompletableFuture<PeerInfo>> ask) throws LnetException {
        List<Nid> peers = request.nids("nids");
        if (peers.isEmpty()) {
            throw new IllegalArgumentException("no NID to " + request.command());
        }
        Semaphore room = new Semaphore(AT_ONCE);
        List<CompletableFuture<PeerInfo>> answers = new ArrayList<>();
        for (Nid peer : peers) {
            room.acquireUninterruptibly();
            answers.add(ask.apply(peer).whenComplete((info, failure) -> room.release()));
        }
        List<Object> found = new ArrayList<>();
        List<Problem> errors = new ArrayList<>();
        for (int i = 0; i < peers.size(); i++) {
            try {
                PeerInfo info = answers.get(i).get();
                found.add(PeerReport.peer(
                        info.primaryNid(),
                        info.isMultiRail(),
                        info.nids().stream()
                                .map(nid -> Tree.of("nid", nid.toString()))
                                .toList()));
            } catch (ExecutionException e) {
                errors.add(Problem.of(requireNonNull(e.getCause()))
                        .during("failed to " + request.command() + " " + peers.get(i)));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new LnetException(Reason.SHUT_DOWN, "the control socket was closed", e);
            }
        }
        return new Reply(found.isEmpty() ? Map.of() : Tree.of(request.command(), found), List.of(), List.of(), errors);
    }
}
