package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.stream.Stream;

/** {@code net set}. */
public final class NetTuning {
    private NetTuning() {}

    public static Reply set(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("nid", "net", "all", "health", "conns-per-peer", "lnd-timeout");
        if (Stream.of("health", "conns-per-peer", "lnd-timeout")
                        .filter(request::has)
                        .count()
                != 1) {
            throw new IllegalArgumentException("give one of --health, --conns-per-peer and --lnd-timeout");
        }
        if (request.has("lnd-timeout")) {
            return setTimeout(node, request);
        }
        List<Nid> chosen = chosen(node, request);
        if (request.has("conns-per-peer")) {
            int count = request.number("conns-per-peer");
            // To lnetctl both stand for "not given".
            if (count != -1 && count != 0) {
                node.administer(admin -> admin.setConnsPerPeer(chosen::contains, count));
            }
            return Reply.DONE;
        }
        int health = request.number("health");
        node.administer(admin -> admin.setInterfaceHealth(chosen::contains, health));
        node.setHealth(chosen::contains, remote -> true, health);
        return Reply.DONE;
    }

    /**
     * As in the kernel, the time-out belongs to the driver, and so applies to all its nets, even those that are added
     * later.
     */
    private static Reply setTimeout(ManagedNode node, Request request) throws LnetException {
        List<Net> nets = request.has("net") && !request.has("nid") && !request.isSet("all")
                ? List.of(Net.parse(request.text("net")))
                : chosen(node, request).stream().map(Nid::net).toList();
        for (Net net : nets) {
            if (!net.isRdma() && net.type() != Net.TCP.type()) {
                throw new IllegalArgumentException("--lnd-timeout is for tcp and o2ib, not for " + net);
            }
        }
        long seconds = Setting.SOCK_TIMEOUT.check(request.number("lnd-timeout"));
        node.administer(admin ->
                nets.forEach(net -> admin.set(net.isRdma() ? Setting.O2IB_TIMEOUT : Setting.SOCK_TIMEOUT, seconds)));
        return Reply.DONE;
    }

    private static List<Nid> chosen(ManagedNode node, Request request) throws LnetException {
        if (request.has("net")) {
            if (request.has("nid") || request.isSet("all")) {
                throw new IllegalArgumentException("give one of --nid, --net and --all");
            }
            return NetReport.selected(node, request).stream()
                    .map(status -> status.settings().nid())
                    .toList();
        }
        List<Nid> own = node.nids();
        if (request.isAllInsteadOf("nid")) {
            return own;
        }
        List<Nid> named = NetArguments.asOwn(own, request.nids("nid"));
        for (Nid nid : named) {
            if (!own.contains(nid)) {
                throw new LnetException(Reason.NO_SUCH_NET, nid + " is not one of this node's NIDs, " + own);
            }
        }
        return named;
    }
}
