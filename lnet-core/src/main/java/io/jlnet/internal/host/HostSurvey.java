package io.jlnet.internal.host;

import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a host into a snapshot. It changes nothing, needs no privilege and loads no native code. */
public final class HostSurvey {
    private static final List<String> MODULES = List.of(
            "mlx5_core",
            "mlx5_ib",
            "mlx4_core",
            "mlx4_ib",
            "bnxt_re",
            "irdma",
            "qedr",
            "ib_ipoib",
            "ib_uverbs",
            "rdma_ucm",
            "mlx_compat",
            "lnet",
            "ko2iblnd",
            "ksocklnd");

    private static final Pattern COUNTER = Pattern.compile("rdma/([^/]+)/ports/([^/]+)/counters/([^/]+)");

    private final HostFiles files;

    public HostSurvey() {
        this(new HostFiles(Path.of("/")));
    }

    HostSurvey(HostFiles files) {
        this.files = files;
    }

    /** Reads the interfaces, the RDMA devices and this process's limits. */
    public Snapshot take() throws LnetException {
        Facts facts = new Facts();
        facts.put("kernel", files.word("proc/sys/kernel/osrelease"));
        for (String module : MODULES) {
            if (files.exists("sys/module/" + module)) {
                facts.all.put("modules/" + module, files.word("sys/module/" + module + "/version"));
            }
        }
        RdmaSurvey rdma = new RdmaSurvey(files, facts);
        rdma.read();
        try {
            new InterfaceSurvey(files, facts, rdma).read();
        } catch (SocketException e) {
            throw NetworkDevice.cannotList(e);
        }
        facts.all.putAll(limits());
        return new Snapshot(facts.all);
    }

    /** Reads this process's limits on locked memory and ports. */
    public Map<String, String> limits() {
        ProcessLimits limits = new ProcessLimits(files);
        long locked = limits.lockedMemory();
        return Map.of(
                "process/locked_memory",
                locked == Long.MAX_VALUE ? "unlimited" : Long.toString(locked),
                "process/lowest_port",
                Long.toString(limits.lowestPort()),
                "process/lowest_rdma_port",
                Long.toString(limits.lowestRdmaPort()));
    }

    /** Reads who holds the NID of each address on these nets, and who listens on a TCP port. */
    public Map<String, String> holders(Collection<Net> nets, int acceptPort) throws LnetException {
        Facts facts = new Facts();
        PortHolders holders = new PortHolders(files);
        facts.all.putAll(listeners(acceptPort));
        for (NetworkDevice device : NetworkDevice.listOrFail(files)) {
            for (Net net : nets) {
                for (InetAddress address : device.addresses()) {
                    if (net.type() == Net.TCP.type() || address instanceof Inet4Address) {
                        Nid nid = Nid.of(address, net);
                        boolean primary = !device.isLabel()
                                && address.equals(device.addresses().get(0));
                        facts.put("holders/nid/" + nid, holders.of(nid, primary, acceptPort));
                    }
                }
            }
        }
        return facts.all;
    }

    Map<String, String> listeners(int port) {
        Facts facts = new Facts();
        new PortHolders(files)
                .listeners(port)
                .forEach((address, holder) -> facts.put("holders/tcp/" + port + "/" + address, holder));
        return facts.all;
    }

    /** Reads again the counters that a snapshot has. */
    public Map<String, String> countersLater(Snapshot earlier) {
        Facts facts = new Facts();
        for (String key : earlier.facts().keySet()) {
            Matcher counter = COUNTER.matcher(key);
            if (counter.matches()) {
                facts.put(
                        key.replace("/counters/", "/counters_later/"),
                        RdmaSurvey.counter(files, counter.group(1), counter.group(2), counter.group(3)));
            }
        }
        return facts.all;
    }
}
