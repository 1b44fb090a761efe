package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.ops.config.change.InterfaceWarnings;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/** {@code net add} and {@code net del}, one at a time, so that none sees another's partial change. */
public final class NetCommands {
    private final ManagedNode node;

    public NetCommands(ManagedNode node) {
        this.node = node;
    }

    public Reply add(Request request) throws LnetException {
        request.allowOnly(
                "net",
                "if",
                "nid",
                "ip2net",
                "fallback",
                "wait",
                "conns-per-peer",
                "peer-credits",
                "peer-buffer-credits",
                "credits",
                "cpt",
                "skip-mr-route-setup",
                "peer-timeout",
                "tos",
                "io-threads",
                "sink-protection",
                "ack-timeout",
                "relaxed-ordering",
                "huge-pages",
                "windows-on-demand",
                "numa-local",
                "whole-writes",
                "retry-count");
        List<String> warnings = new ArrayList<>();
        List<NetConfig> configs = new ArrayList<>();
        for (Request each :
                request.has("ip2net") ? Ip2NetOption.expand(request, node.host(), warnings) : List.of(request)) {
            NetArguments arguments = new NetArguments(each);
            warnings.addAll(arguments.warnings());
            configs.addAll(arguments.configs(DriverDefaults.get(node)));
        }
        long deadline = System.nanoTime() + request.waitTime().toNanos();
        for (NetConfig config : configs) {
            node.awaitInterface(config, Duration.ofNanos(deadline - System.nanoTime()));
        }
        return addNow(configs, request.isSet("skip-mr-route-setup"), warnings);
    }

    private synchronized Reply addNow(List<NetConfig> configs, boolean skipRoutes, List<String> warnings)
            throws LnetException {
        List<Nid> added = new ArrayList<>();
        List<Nid> carrying = new ArrayList<>();
        try {
            for (NetConfig config : configs) {
                List<Nid> before = node.nids();
                setRouteSetup(config, skipRoutes, before);
                Nid nid = node.addNet(config);
                // With a fallback there may be two new NIDs on the address, or none.
                node.nids().stream()
                        .filter(each ->
                                !before.contains(each) && each.inetAddress().equals(nid.inetAddress()))
                        .forEach(added::add);
                carrying.add(nid);
            }
        } catch (LnetException | RuntimeException e) {
            List<Problem> errors = new ArrayList<>(removeAll(added));
            if (errors.isEmpty()) {
                throw e;
            }
            errors.add(0, Problem.of(e));
            return Reply.DONE.withErrors(errors);
        }
        warnings.addAll(InterfaceWarnings.of(node, nid -> added.contains(nid) || carrying.contains(nid)));
        return Reply.warning(warnings);
    }

    private void setRouteSetup(NetConfig config, boolean skip, List<Nid> present) {
        try {
            Nid nid = node.host().resolve(config).nid().withoutPort();
            Nid tcp = nid.net().isRdma() ? Twins.of(nid) : nid;
            if (present.stream().noneMatch(own -> own.withoutPort().equals(tcp))) {
                node.rails().skipRouteSetup(tcp, skip);
            }
        } catch (LnetException e) {
            // Adding it reports that, unless there is a more basic error, such as a net without a driver.
        }
    }

    public synchronized Reply delete(Request request) throws LnetException {
        request.allowOnly("net", "if", "nid");
        NetArguments arguments = new NetArguments(request);
        List<InterfaceStatus> onNet = NetReport.interfacesOn(node, arguments.net);
        Set<Nid> chosen = new LinkedHashSet<>(matching(onNet, status -> true));
        if (!arguments.interfaces.isEmpty()) {
            List<Nid> named = new ArrayList<>();
            for (String name : arguments.interfaces) {
                List<Nid> found = matching(
                        onNet, status -> status.settings().interfaceName().equals(name));
                if (found.isEmpty()) {
                    throw new LnetException(
                            Reason.NO_SUCH_NET, "the net " + arguments.net + " has no interface '" + name + "'");
                }
                named.addAll(found);
            }
            chosen.retainAll(named);
        }
        List<Nid> nids = NetArguments.asOwn(node.nids(), arguments.nids);
        for (Nid nid : nids) {
            if (!chosen.contains(nid)) {
                throw new LnetException(Reason.NO_SUCH_NET, nid + " is not one of " + chosen);
            }
        }
        return Reply.DONE.withErrors(removeAll(nids.isEmpty() ? chosen : nids));
    }

    private static List<Nid> matching(List<InterfaceStatus> interfaces, Predicate<InterfaceStatus> wanted) {
        return interfaces.stream()
                .filter(wanted)
                .map(status -> status.settings().nid())
                .toList();
    }

    /** In parallel, so that several stuck interfaces take no longer than one. */
    private List<Problem> removeAll(Collection<Nid> nids) {
        Executor threadEach =
                task -> node.threads().forNode("jlnet-control-remove", task).start();
        List<CompletableFuture<Optional<Problem>>> removals = nids.stream()
                .map(nid -> CompletableFuture.supplyAsync(() -> remove(nid), threadEach))
                .toList();
        return removals.stream().flatMap(removal -> removal.join().stream()).toList();
    }

    private Optional<Problem> remove(Nid nid) {
        try {
            node.removeNet(nid);
            return Optional.empty();
        } catch (LnetException | RuntimeException e) {
            return Optional.of(Problem.of(e).during("cannot remove " + nid));
        }
    }
}
