package io.jlnet.internal.control.admin;

import io.jlnet.internal.control.message.Reply;
import io.jlnet.internal.control.message.Request;
import io.jlnet.internal.diagnosis.Finding;
import io.jlnet.internal.status.ManagedNode;
import io.jlnet.internal.status.PeerStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** {@code peer add}, {@code peer del} and {@code peer set}. */
public final class PeerCommands {
    private PeerCommands() {}

    public static Reply add(ManagedNode node, Request request) throws LnetException {
        // The primary NID of a peer that was made by hand never changes, with or without --lock_prim.
        request.allowOnly("prim_nid", "nid", "non_mr", "lock_prim");
        List<Nid> nids = Stream.concat(
                        request.has("prim_nid") ? Stream.of(request.nid("prim_nid")) : Stream.empty(),
                        request.nids("nid").stream())
                .distinct()
                .toList();
        if (nids.isEmpty()) {
            throw new IllegalArgumentException("a peer needs a NID: give --prim_nid or --nid");
        }
        boolean multiRail = !request.isSet("non_mr");
        node.administer(admin -> admin.addPeer(nids, multiRail));
        return Reply.DONE;
    }

    public static Reply delete(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("prim_nid", "nid", "force");
        Nid primary = request.nid("prim_nid");
        List<Nid> nids = request.nids("nid");
        node.administer(admin -> admin.deletePeer(primary, nids));
        return Reply.DONE;
    }

    public static Reply set(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("nid", "all", "health");
        int health = request.number("health");
        boolean all = request.isAllInsteadOf("nid");
        Set<Nid> named = new LinkedHashSet<>(request.nids("nid"));
        if (!all) {
            requirePaths(node, named);
        }
        node.setHealth(local -> true, remote -> all || named.contains(remote), health);
        return Reply.DONE;
    }

    private static void requirePaths(ManagedNode node, Set<Nid> named) throws LnetException {
        Map<Nid, PeerStatus.Interface> known = new HashMap<>();
        node.peers(named::contains)
                .forEach(peer -> peer.interfaces().forEach(remote -> known.put(remote.nid(), remote)));
        for (Nid nid : named) {
            PeerStatus.Interface remote = known.get(nid);
            if (remote == null) {
                throw new LnetException(Reason.NO_SUCH_PEER, "this node knows no peer " + nid);
            }
            if (remote.paths().isEmpty()) {
                throw Finding.refusal(
                        Reason.NO_ROUTE,
                        "health belongs to direct paths, and this node has none to " + nid,
                        "name a NID for which 'jlnetctl peer show -v' lists paths");
            }
        }
    }
}
