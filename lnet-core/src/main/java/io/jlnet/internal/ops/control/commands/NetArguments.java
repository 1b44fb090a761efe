package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.RdmaPolicy;
import java.util.ArrayList;
import java.util.List;

/** Reads the options of {@code net add} and {@code net del}. */
final class NetArguments {
    private static final List<String> RDMA_ONLY = List.of(
            "fallback",
            "sink-protection",
            "ack-timeout",
            "retry-count",
            "relaxed-ordering",
            "huge-pages",
            "windows-on-demand",
            "numa-local",
            "whole-writes");
    private static final List<Tunable> NUMBERS = List.of(
            Tunable.CONNS_PER_PEER,
            Tunable.PEER_CREDITS,
            Tunable.PEER_BUFFER_CREDITS,
            Tunable.CREDITS,
            Tunable.PEER_TIMEOUT,
            Tunable.TOS,
            Tunable.IO_THREADS,
            Tunable.ACK_TIMEOUT,
            Tunable.RETRY_COUNT);
    private static final List<Tunable> SWITCHES = List.of(
            Tunable.RELAXED_ORDERING,
            Tunable.HUGE_PAGES,
            Tunable.WINDOWS_ON_DEMAND,
            Tunable.NUMA_LOCAL,
            Tunable.WHOLE_WRITES);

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

    /** A node's own NID may be named without its port or client id. */
    static List<Nid> asOwn(List<Nid> own, List<Nid> named) {
        return named.stream()
                .map(nid -> own.stream()
                        .filter(each -> each.withoutPort().equals(nid))
                        .findFirst()
                        .orElse(nid))
                .distinct()
                .toList();
    }

    /** Returns one configuration for each interface to add. */
    List<NetConfig> configs(DriverDefaults defaults) {
        if (interfaces.isEmpty() && nids.isEmpty()) {
            throw new IllegalArgumentException("a net needs an interface: give --if or --nid");
        }
        if (!interfaces.isEmpty() && !nids.isEmpty() && interfaces.size() != nids.size()) {
            throw new IllegalArgumentException("with both --if and --nid, give one NID for each interface");
        }
        List<NetConfig> configs = new ArrayList<>();
        for (int i = 0; i < Math.max(interfaces.size(), nids.size()); i++) {
            NetConfig config = nids.isEmpty() ? NetConfig.of(net, interfaces.get(i)) : NetConfig.of(nids.get(i));
            configs.add(tuned(defaults.tune(interfaces.isEmpty() ? config : config.withInterface(interfaces.get(i)))));
        }
        return configs;
    }

    private NetConfig tuned(NetConfig config) {
        NetConfig tuned = config;
        for (Tunable tunable : NUMBERS) {
            if (request.has(option(tunable)) && !tunable.isUnsetBy(request.number(option(tunable)))) {
                tuned = tunable.set(tuned, value(tunable));
            }
        }
        for (Tunable tunable : SWITCHES) {
            if (request.has(option(tunable))) {
                tuned = tunable.set(tuned, value(tunable));
            }
        }
        return tuned.withRdma(request.has("fallback") ? rdmaPolicy() : config.rdma())
                .withSinkProtection(request.choice("sink-protection", config.sinkProtection()));
    }

    private static String option(Tunable tunable) {
        return tunable.key().replace('_', '-');
    }

    private Value value(Tunable tunable) {
        return new Value(FileLocation.NONE, "--" + option(tunable), request.text(option(tunable)));
    }

    private RdmaPolicy rdmaPolicy() {
        if (!request.text("fallback").equals("tcp")) {
            throw new IllegalArgumentException("--fallback takes only tcp, not '" + request.text("fallback") + "'");
        }
        return RdmaPolicy.PREFER;
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (request.has("cpt")) {
            warnings.add("--cpt has no effect: a node has no CPU partitions");
        }
        RDMA_ONLY.stream()
                .filter(name -> !net.isRdma() && request.has(name))
                .forEach(name -> warnings.add("--" + name + " has no effect on " + net));
        if (net.isRdma() && request.has("io-threads") && !request.has("fallback")) {
            warnings.add("--io-threads has no effect on " + net + " without --fallback tcp");
        }
        return warnings;
    }
}
