package io.jlnet.internal.control;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.RdmaPolicy;
import io.jlnet.lnet.SinkProtection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Reads the options of {@code net add} and {@code net del}. */
final class NetArguments {
    private static final List<String> RDMA_ONLY = List.of("fallback", "sink-protection", "ack-timeout", "retry-count");

    final Net net;
    final List<String> interfaces;
    final List<Nid> nids;
    private final Request request;

    NetArguments(Request request) {
        this.request = request;
        nids = request.nids("nid");
        interfaces = request.words("if");
        net = request.has("net") || nids.isEmpty()
                ? Net.parse(request.text("net"))
                : nids.get(0).net();
        if (net.equals(Net.LO)) {
            throw new IllegalArgumentException("every node has 0@lo; it cannot be added or deleted");
        }
        for (Nid nid : nids) {
            if (!nid.net().equals(net)) {
                throw new IllegalArgumentException(nid + " is not on the net " + net);
            }
        }
    }

    /** Returns one configuration for each interface to add. */
    List<NetConfig> configs() {
        if (interfaces.isEmpty() && nids.isEmpty()) {
            throw new IllegalArgumentException("a net needs an interface: give --if or --nid");
        }
        if (!interfaces.isEmpty() && !nids.isEmpty() && interfaces.size() != nids.size()) {
            throw new IllegalArgumentException("with both --if and --nid, give one NID for each interface");
        }
        List<NetConfig> configs = new ArrayList<>();
        for (int i = 0; i < Math.max(interfaces.size(), nids.size()); i++) {
            NetConfig config = nids.isEmpty() ? NetConfig.of(net, interfaces.get(i)) : NetConfig.of(nids.get(i));
            configs.add(tuned(interfaces.isEmpty() ? config : config.withInterface(interfaces.get(i))));
        }
        return configs;
    }

    private NetConfig tuned(NetConfig config) {
        return config.withConnsPerPeer(request.number("conns-per-peer", config.connsPerPeer()))
                .withPeerCredits(request.number("peer-credits", config.peerCredits()))
                .withPeerBufferCredits(request.number("peer-buffer-credits", config.peerBufferCredits()))
                .withCredits(request.number("credits", config.credits()))
                .withPeerTimeoutSeconds(request.number("peer-timeout", config.peerTimeoutSeconds()))
                .withTos(request.number("tos", config.tos()))
                .withAckTimeout(request.number("ack-timeout", config.ackTimeout()))
                .withRetryCount(request.number("retry-count", config.retryCount()))
                .withRdma(rdmaPolicy())
                .withSinkProtection(request.has("sink-protection") ? sinkProtection() : config.sinkProtection());
    }

    private RdmaPolicy rdmaPolicy() {
        if (!request.has("fallback")) {
            return RdmaPolicy.REQUIRE;
        }
        if (!request.text("fallback").equals("tcp")) {
            throw new IllegalArgumentException("--fallback takes only tcp, not '" + request.text("fallback") + "'");
        }
        return RdmaPolicy.PREFER;
    }

    private SinkProtection sinkProtection() {
        String given = request.text("sink-protection");
        for (SinkProtection mode : SinkProtection.values()) {
            if (mode.name().equalsIgnoreCase(given)) {
                return mode;
            }
        }
        throw new IllegalArgumentException("--sink-protection is one of "
                + Arrays.toString(SinkProtection.values()).toLowerCase(Locale.ROOT) + ", not '" + given + "'");
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (request.has("cpt")) {
            warnings.add("--cpt has no effect: a node has no CPU partitions");
        }
        RDMA_ONLY.stream()
                .filter(name -> net.type() != Net.O2IB.type() && request.has(name))
                .forEach(name -> warnings.add("--" + name + " has no effect on " + net));
        return warnings;
    }
}
