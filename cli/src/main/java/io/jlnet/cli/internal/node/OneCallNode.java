package io.jlnet.cli.internal.node;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerFindings;
import io.jlnet.internal.host.IpRoutes;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.Commands;
import io.jlnet.internal.ops.control.NodeOwner;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.doctor.DoctorCommands;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A dial-only node that lives for one command, on the addresses that route to that command's peers. */
public final class OneCallNode implements AutoCloseable {
    private static final int LOOPBACK_SOURCES = 16;

    private final ManagedNode node;
    private final Commands commands;
    private final List<Nid> peers;
    private final @Nullable Nid chosenSource;

    public OneCallNode(Request options, List<Nid> peers, @Nullable Nid chosenSource) throws LnetException {
        this.node = new NodeOptions(options, Map.of()).startDialOnly();
        this.commands = new Commands(node, NodeOwner.APPLICATION);
        this.peers = peers;
        this.chosenSource = chosenSource;
    }

    public Reply execute(Request request) {
        return commands.execute(request);
    }

    /** Runs {@code doctor peer}, with an interface for each NID that the peer turns out to have. */
    public Reply checkPeer(Request request) throws LnetException {
        return new DoctorCommands(node).peer(request, remote -> {
            if (sourceFor(remote) == null) {
                throw Finding.refusal(
                        Reason.NO_ROUTE,
                        "this host has that address itself",
                        "name the --socket of the node that has it, or run this on another host");
            }
        });
    }

    @Override
    public void close() {
        try (node) {
            commands.close();
        }
    }

    /** Brings up the local NID for a peer. Returns null if that is the peer's NID, as the node would answer itself. */
    public @Nullable Nid sourceFor(Nid peer) throws LnetException {
        List<Nid> candidates = new ArrayList<>(chosenSource != null ? List.of(chosenSource) : candidates(peer));
        // Any loopback address works as a source, so avoid those of the other peers.
        candidates.removeIf(
                nid -> nid.equals(peer) || (chosenSource == null && isLoopback(nid) && peers.contains(nid)));
        if (candidates.isEmpty() || peer.equals(Nid.LO)) {
            return null;
        }
        for (int i = 0; ; i++) {
            Nid source = candidates.get(i);
            try {
                // Fail at once without a carrier: a one-call node does not wait for one.
                node.host().check(node.host().resolve(NetConfig.of(source)));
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
        if (peer.isLarge() && peer.inetAddress().isLinkLocalAddress()) {
            throw Finding.refusal(
                    Reason.NO_ROUTE,
                    "its address is link-local, and a NID cannot say of which link",
                    "name the peer by a global or unique local address");
        }
        if (isLoopback(peer) && !peer.isLarge()) {
            // Avoids the low loopback addresses, which users give their nodes.
            return IntStream.rangeClosed(1, LOOPBACK_SOURCES)
                    .mapToObj(last -> Nid.parse("127.0.255." + last + "@" + peer.net()))
                    .toList();
        }
        try {
            return List.of(Nid.of(IpRoutes.sourceFor(peer.inetAddress()), peer.net()));
        } catch (IOException e) {
            throw PeerFindings.noIpRoute(
                            peer.inetAddress().getHostAddress(), "looking it up gave '" + e.getMessage() + "'")
                    .toException();
        }
    }
}
