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
import io.jlnet.internal.ops.doctor.PeerSources;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A client that lives for one command, on the addresses that route to that command's peers. */
public final class OneCallNode implements AutoCloseable {
    private static final int LOOPBACK_SOURCES = 16;

    private final ManagedNode node;
    private final Commands commands;
    private final List<Nid> peers;
    private final @Nullable Nid chosenSource;

    public OneCallNode(Request options, List<Nid> peers, @Nullable Nid chosenSource) throws LnetException {
        this(new NodeOptions(options, Map.of()).startDialOnly(), peers, chosenSource);
    }

    /** Dials these ports, whatever the host's module options say. */
    public OneCallNode(int acceptPort, int servicePort, Nid peer, @Nullable Nid chosenSource) throws LnetException {
        this(NodeOptions.startDialOnly(acceptPort, servicePort), List.of(peer), chosenSource);
    }

    private OneCallNode(ManagedNode node, List<Nid> peers, @Nullable Nid chosenSource) {
        this.node = node;
        this.commands = new Commands(node, NodeOwner.APPLICATION);
        this.peers = peers;
        this.chosenSource = chosenSource;
    }

    public Reply execute(Request request) {
        return commands.execute(request);
    }

    /** Runs {@code doctor peer}, with an interface for each NID that the peer turns out to have. */
    public Reply checkPeer(Request request) throws LnetException {
        return checkPeer(request, new PeerSources() {
            @Override
            public void prepareFor(Nid remote) throws LnetException {
                rejectStray(remote);
                if (sourceFor(remote) == null) {
                    throw ownAddress();
                }
            }
        });
    }

    public Reply checkPeer(Request request, PeerSources sources) throws LnetException {
        return new DoctorCommands(node).peer(request, sources);
    }

    /** A peer on another host may list an address that every host has, such as a container bridge's. */
    public void rejectStray(Nid remote) throws LnetException {
        if (!peers.contains(remote) && isOnThisHost(remote) && !isOnThisHost(peers.get(0))) {
            throw ownAddress();
        }
    }

    private static LnetException ownAddress() {
        return Finding.refusal(
                Reason.NO_ROUTE,
                "this host has that address itself",
                "name the --socket of the node that has it, or run this on another host");
    }

    public void addRoute(Route route) throws LnetException {
        node.topology().addRoute(route.net(), route.gateway(), route.hops(), route.priority());
    }

    @Override
    public void close() {
        try (node) {
            commands.close();
        }
    }

    /** Brings up the local NID for a peer. Returns null for 0@lo, as the node would answer itself. */
    public @Nullable Nid sourceFor(Nid peer) throws LnetException {
        if (peer.equals(Nid.LO)) {
            return null;
        }
        return add(chosenSource != null ? chosenSource : routeTo(peer));
    }

    /** Brings up a client on the address of a plain NID, and returns its NID. */
    public Nid add(Nid source) throws LnetException {
        // Fail at once without a carrier: a one-call node does not wait for one.
        node.host().check(node.host().resolve(NetConfig.of(source)));
        for (Nid added : node.nids()) {
            if (added.withoutPort().equals(source)) {
                return added;
            }
        }
        return node.addNet(NetConfig.of(source));
    }

    private boolean isOnThisHost(Nid nid) throws LnetException {
        return nid.equals(Nid.LO) || routeTo(nid).equals(nid.withoutPort());
    }

    private static boolean isLoopback(Nid nid) {
        return nid.inetAddress().isLoopbackAddress();
    }

    /** Returns the plain NID of the address that routes to a peer. */
    public Nid routeTo(Nid peer) throws LnetException {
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
            // Avoids the low loopback addresses, which users give their nodes, and those of the peers.
            List<Nid> sources = IntStream.rangeClosed(1, LOOPBACK_SOURCES)
                    .mapToObj(last -> Nid.parse("127.0.255." + last + "@" + peer.net()))
                    .toList();
            return sources.stream()
                    .filter(nid -> !peers.contains(nid))
                    .findFirst()
                    .orElse(sources.get(0));
        }
        try {
            return Nid.of(IpRoutes.sourceFor(peer.inetAddress()), peer.net());
        } catch (IOException e) {
            throw PeerFindings.noIpRoute(
                            peer.inetAddress().getHostAddress(), "looking it up gave '" + e.getMessage() + "'")
                    .toException();
        }
    }
}
