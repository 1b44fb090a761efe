package io.jlnet.cli.internal.node;

import io.jlnet.internal.control.Commands;
import io.jlnet.internal.control.NodeOwner;
import io.jlnet.internal.control.Problem;
import io.jlnet.internal.control.Reply;
import io.jlnet.internal.control.Request;
import io.jlnet.internal.control.Tree;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.status.ManagedNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code ping} with no node running: a dial-only node lives for the call, on the addresses that route to the peers. */
public final class OneCallPing {
    private static final int LOOPBACK_SOURCES = 16;

    private final ManagedNode node;
    private final List<Nid> peers;
    private final @Nullable Nid chosenSource;

    private OneCallPing(ManagedNode node, List<Nid> peers, @Nullable Nid chosenSource) {
        this.node = node;
        this.peers = peers;
        this.chosenSource = chosenSource;
    }

    public static Reply run(Request request) throws LnetException {
        List<Nid> peers = request.nids("nids");
        Nid source = request.has("source") ? Nid.resolve(request.text("source")) : Nid.ANY;
        try (ManagedNode node =
                (ManagedNode) new NodeOptions(request).builder().dialOnly().start()) {
            return new OneCallPing(node, peers, source.equals(Nid.ANY) ? null : source).pingAll(request);
        }
    }

    private Reply pingAll(Request request) {
        Map<Nid, StringJoiner> bySource = new LinkedHashMap<>();
        List<Problem> errors = new ArrayList<>();
        for (Nid peer : peers) {
            try {
                Nid source = sourceFor(peer);
                if (source == null) {
                    errors.add(
                            Problem.noNode(
                                    "failed to ping " + peer + ": it is this host's own, and no node is running at"
                                            + " the control socket; name that node's --socket, or another local NID as --source"));
                } else {
                    bySource.computeIfAbsent(source, nid -> new StringJoiner(" "))
                            .add(peer.toString());
                }
            } catch (LnetException e) {
                errors.add(Problem.of(e).during("failed to ping " + peer));
            }
        }
        Commands commands = new Commands(node, NodeOwner.APPLICATION);
        List<CompletableFuture<Reply>> replies = new ArrayList<>();
        bySource.forEach((source, nids) -> {
            Map<String, String> arguments = new HashMap<>(Map.of("nids", nids.toString(), "source", source.toString()));
            if (request.has("timeout")) {
                arguments.put("timeout", request.text("timeout"));
            }
            replies.add(CompletableFuture.supplyAsync(
                    () -> commands.execute(new Request("ping", arguments)),
                    task -> new Thread(task, "jlnet-ping").start()));
        });
        List<Object> found = new ArrayList<>();
        for (CompletableFuture<Reply> reply : replies) {
            errors.addAll(reply.join().errors());
            if (reply.join().result().get("ping") instanceof List<?> answers) {
                found.addAll(answers);
            }
        }
        return new Reply(found.isEmpty() ? Map.of() : Tree.of("ping", found), List.of(), List.of(), errors);
    }

    /** Brings up the NID to ping a peer from. Null if that is the peer's own, when this node would answer itself. */
    private @Nullable Nid sourceFor(Nid peer) throws LnetException {
        List<Nid> candidates = new ArrayList<>(chosenSource != null ? List.of(chosenSource) : candidates(peer));
        // Any address on loopback will do, so leave those of the other peers alone.
        candidates.removeIf(
                nid -> nid.equals(peer) || (chosenSource == null && isLoopback(nid) && peers.contains(nid)));
        if (candidates.isEmpty() || peer.equals(Nid.LO)) {
            return null;
        }
        for (int i = 0; ; i++) {
            Nid source = candidates.get(i);
            try {
                return node.nids().contains(source) ? source : node.addNet(NetConfig.of(source));
            } catch (LnetException e) {
                if (e.reason() != Reason.NID_IN_USE || i == candidates.size() - 1) {
                    throw e;
                }
            }
        }
    }

    private static boolean isLoopback(Nid nid) {
        return nid.inetAddress().isLoopbackAddress();
    }

    private static List<Nid> candidates(Nid peer) throws LnetException {
        if (peer.equals(Nid.LO)) {
            return List.of();
        }
        if (peer.net().type() != Net.TCP.type() && peer.net().type() != Net.O2IB.type()) {
            throw new LnetException(Reason.NO_DRIVER, "there is no driver for " + peer.net());
        }
        if (isLoopback(peer)) {
            // Out of the way of the low addresses that people give their nodes.
            return IntStream.rangeClosed(1, LOOPBACK_SOURCES)
                    .mapToObj(last -> Nid.parse("127.0.255." + last + "@" + peer.net()))
                    .toList();
        }
        // Connecting a datagram socket only looks the route up; nothing is sent.
        try (DatagramSocket probe = new DatagramSocket()) {
            probe.connect(new InetSocketAddress(peer.inetAddress(), DriverSettings.DEFAULTS.acceptPort()));
            return List.of(Nid.of(probe.getLocalAddress(), peer.net()));
        } catch (IOException e) {
            throw new LnetException(Reason.NO_ROUTE, "this host has no route to its address: " + e.getMessage(), e);
        }
    }
}
