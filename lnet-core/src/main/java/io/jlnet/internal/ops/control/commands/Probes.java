package io.jlnet.internal.ops.control.commands;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.ops.doctor.CauseRefiner;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code ping} and {@code discover}. Many peers are asked at once. */
public final class Probes {
    /** Half of the default credits: a silent peer holds one, and a ping that waits for a credit uses up its time. */
    private static final int MAX_IN_FLIGHT = 128;

    private static final int MAX_ROUNDS = 1000;
    private static final int MAX_REQUESTS = 100_000;

    private record Answer(PeerInfo info, long nanos) {}

    private Probes() {}

    /** Returns how long the command can take. Throws for arguments that a node would refuse. */
    public static Duration maxDuration(Request request) {
        int peers = request.nids("nids").size();
        return request.timeout()
                .multipliedBy((long) rounds(request, peers) * ((peers + MAX_IN_FLIGHT - 1) / MAX_IN_FLIGHT));
    }

    private static int rounds(Request request, int peers) {
        int count = request.number("count", 1);
        int most = Math.min(MAX_ROUNDS, MAX_REQUESTS / Math.max(1, peers));
        if (count < 1 || count > most) {
            throw new IllegalArgumentException("--count takes 1 to " + most
                    + (most < MAX_ROUNDS ? " for " + peers + " peers" : "") + ", not " + count);
        }
        return count;
    }

    public static Reply ping(ManagedNode node, Request request) throws LnetException, InterruptedException {
        request.allowOnly("nids", "timeout", "source", "count");
        Duration timeout = request.timeout();
        Nid source = request.has("source")
                ? NetArguments.asOwn(node.nids(), List.of(request.nid("source")))
                        .get(0)
                : Nid.ANY;
        if (!source.equals(Nid.ANY) && !source.equals(Nid.LO) && !node.nids().contains(source)) {
            throw new LnetException(
                    Reason.NO_SUCH_NET, "the source " + source + " is not one of this node's NIDs, " + node.nids());
        }
        return probe(node, request, peer -> node.ping(peer, source, timeout));
    }

    public static Reply discover(ManagedNode node, Request request) throws LnetException, InterruptedException {
        request.allowOnly("nids", "timeout", "force");
        Duration timeout = request.timeout();
        return probe(node, request, peer -> node.discover(peer, timeout));
    }

    private static Reply probe(ManagedNode node, Request request, Function<Nid, CompletableFuture<PeerInfo>> ask)
            throws LnetException, InterruptedException {
        List<RoundTrips> peers =
                request.nids("nids").stream().map(RoundTrips::new).toList();
        if (peers.isEmpty()) {
            throw new IllegalArgumentException("no NID to " + request.command());
        }
        List<Nid> newPeers = node.inspect(admin -> peers.stream()
                .map(each -> each.peer)
                .filter(nid -> admin.nidsOf(List.of(nid)).isEmpty())
                .toList());
        for (int left = rounds(request, peers.size()); left > 0; left--) {
            collect(node, request.timeout(), peers, askAll(peers, ask));
        }
        Set<Nid> silent = peers.stream()
                .filter(each -> each.identity() == null)
                .map(each -> each.peer)
                .collect(Collectors.toSet());
        node.administer(admin -> newPeers.stream().filter(silent::contains).forEach(admin::forgetIfNeverReached));
        List<Map<String, Object>> found = peers.stream()
                .flatMap(peer -> Stream.ofNullable(request.has("count") ? peer.withTimes() : peer.identity()))
                .toList();
        List<Problem> errors = peers.stream()
                .flatMap(peer -> Stream.ofNullable(peer.problem(request.command())))
                .toList();
        return Reply.of(found.isEmpty() ? Map.of() : Tree.of(request.command(), found))
                .withErrors(errors);
    }

    private static List<CompletableFuture<Answer>> askAll(
            List<RoundTrips> peers, Function<Nid, CompletableFuture<PeerInfo>> ask) throws InterruptedException {
        Semaphore room = new Semaphore(MAX_IN_FLIGHT);
        List<CompletableFuture<Answer>> answers = new ArrayList<>();
        for (RoundTrips each : peers) {
            room.acquire();
            long start = System.nanoTime();
            answers.add(ask.apply(each.peer)
                    .thenApply(info -> new Answer(info, System.nanoTime() - start))
                    .whenComplete((answer, failure) -> room.release()));
        }
        return answers;
    }

    private static void collect(
            ManagedNode node, Duration timeout, List<RoundTrips> peers, List<CompletableFuture<Answer>> answers)
            throws InterruptedException {
        for (int i = 0; i < peers.size(); i++) {
            try {
                Answer answer = answers.get(i).get();
                peers.get(i).onAnswer(answer.info(), answer.nanos());
            } catch (ExecutionException e) {
                Throwable why = requireNonNull(e.getCause());
                peers.get(i)
                        .onLoss(Problem.of(
                                why instanceof LnetException known ? CauseRefiner.of(node, known, timeout) : why));
            }
        }
    }
}
