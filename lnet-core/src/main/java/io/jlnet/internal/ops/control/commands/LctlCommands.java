package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.protocol.status.PathStatus;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** {@code disconnect} and {@code del_route}, which lctl has and lnetctl has not. */
public final class LctlCommands {
    private static final Fault DISCONNECTED = new Fault(Reason.CONNECTION_LOST, "this node disconnected");

    private LctlCommands() {}

    public static Reply disconnect(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("net", "nid", "address");
        if (!request.has("net") && !request.has("nid")) {
            throw new IllegalArgumentException("give a NID, or --net for all the connections on a net");
        }
        Net net = request.has("net") ? Net.parse(request.text("net")) : null;
        if (net != null) {
            NetReport.interfacesOn(node, net);
        }
        String named = request.has("nid") ? request.text("nid") : "*";
        NidList nids = NidList.resolve(named);
        Nid at = request.has("address") ? request.nid("address") : null;
        Predicate<Nid> chosen = nid -> nids.contains(nid)
                && (net == null || net.equals(nid.net()))
                && (at == null || at.inetAddress().equals(nid.inetAddress()));
        List<Nid> ended = node.mapPeerBatches((admin, batch) -> disconnect(admin, batch, chosen));
        // As in the kernel: finding no connection is an error on o2ib, and on tcp if an address is given, but never for
        // a wildcard.
        if (ended.isEmpty()
                && !named.contains("*")
                && (at != null
                        || request.nids("nid").stream()
                                .anyMatch(nid -> nid.net().isRdma()))) {
            throw new LnetException(
                    Reason.NO_SUCH_PEER,
                    "this node has no connection to " + named + (at == null ? "" : " at " + request.text("address")));
        }
        return Reply.DONE;
    }

    private static List<Nid> disconnect(Admin admin, List<Nid> peers, Predicate<Nid> chosen) {
        List<Nid> ended = new ArrayList<>();
        for (PeerStatus peer : admin.peers(peers)) {
            for (PeerStatus.Interface remote : peer.interfaces()) {
                for (PathStatus path : remote.paths()) {
                    if (path.connected() && chosen.test(remote.nid())) {
                        admin.giveUp(path.local(), remote.nid(), DISCONNECTED);
                        ended.add(remote.nid());
                    }
                }
            }
        }
        return ended;
    }

    /** As in the kernel, a gateway without routes is no error, but a net without any is. */
    public static Reply deleteRoutes(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("net", "gateway");
        Net net = request.has("net") ? Net.parse(request.text("net")) : null;
        NidList gateways = NidList.resolve(request.text("gateway"));
        node.administer(admin -> {
            if (net != null
                    && admin.routes().stream()
                            .noneMatch(status -> status.route().net().equals(net))) {
                throw new LnetException(Reason.NO_ROUTE, "this node has no route to " + net);
            }
            admin.deleteRoutes(route -> gateways.contains(route.gateway()) && (net == null || net.equals(route.net())));
        });
        return Reply.DONE;
    }
}
