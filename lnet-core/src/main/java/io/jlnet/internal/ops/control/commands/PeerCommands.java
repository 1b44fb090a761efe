package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.protocol.policy.PeerState;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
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
        boolean lock = request.isSet("lock_prim");
        node.administer(admin -> {
            admin.addPeer(nids, multiRail);
            if (lock) {
                admin.lockPeer(nids.get(0));
            }
        });
        return Reply.DONE;
    }

    public static Reply delete(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("prim_nid", "nid", "force");
        Nid primary = request.nid("prim_nid");
        List<Nid> nids = request.nids("nid");
        boolean force = request.isSet("force");
        List<String> warnings = new ArrayList<>();
        node.administer(admin -> {
            List<Nid> all = admin.peers(List.of(primary)).stream()
                    .filter(peer -> peer.locked() && peer.primaryNid().equals(primary))
                    .flatMap(peer -> peer.interfaces().stream().map(PeerStatus.Interface::nid))
                    .toList();
            boolean whole = nids.isEmpty() || nids.contains(primary);
            if (force || !whole || all.isEmpty() || !all.containsAll(nids)) {
                admin.deletePeer(primary, nids);
                return;
            }
            if (all.size() > 1) {
                admin.deletePeer(primary, all.subList(1, all.size()));
            }
            warnings.add("the primary NID " + primary + " is locked, and stays; --force deletes it too");
        });
        return warnings.isEmpty() ? Reply.DONE : Reply.warning(warnings);
    }

    public static Reply set(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("nid", "all", "health", "state");
        if (request.has("state")) {
            return setState(node, request);
        }
        int health = request.number("health");
        boolean all = request.isAllInsteadOf("nid");
        Set<Nid> named = new LinkedHashSet<>(request.nids("nid"));
        if (!all) {
            requirePaths(node, named);
        }
        node.setHealth(local -> true, remote -> all || named.contains(remote), health);
        return Reply.DONE;
    }

    private static Reply setState(ManagedNode node, Request request) throws LnetException {
        if (request.has("health") || request.isAllInsteadOf("nid")) {
            throw new IllegalArgumentException("--state takes --nid, and neither --all nor --health");
        }
        String text = request.text("state");
        if (!text.matches("0[xX]\\p{XDigit}{1,7}|0|[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(
                    "--state takes the bits of a 'peer state' as a number, not '" + text + "'");
        }
        int bits = Integer.decode(text);
        List<Nid> nids = request.nids("nid");
        node.administer(admin -> admin.setPeerState(nids, PeerState.of(bits)));
        int ignored = PeerState.ignoredOf(bits);
        return ignored == 0
                ? Reply.DONE
                : Reply.warning(List.of("the bits 0x" + Integer.toHexString(ignored)
                        + " of --state have no effect: they belong to the kernel's own discovery"));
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
