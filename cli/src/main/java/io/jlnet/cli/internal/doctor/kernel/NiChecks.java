package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.KernelStateCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.internal.host.checks.InterfaceChecks;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.lnet.Net;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the kernel's local interfaces that are down or in recovery. */
record NiChecks(RunningState state) {
    private static final int MAX_FINDINGS = 16;
    private static final Pattern QUEUE_REFUSED =
            Pattern.compile("^(?:Failed to create CQ with \\d+ CQEs|Can't create QP): -22\\b");

    List<Finding> findings() {
        List<RunningState.Ni> all = state.nis();
        Map<String, RunningState.Ni> down = new LinkedHashMap<>();
        all.stream().filter(RunningState.Ni::down).forEach(ni -> down.putIfAbsent(ni.nid(), ni));
        List<Finding> found = new ArrayList<>();
        down.values().stream().limit(MAX_FINDINGS).forEach(ni -> {
            String net = RunningState.netOf(ni.nid());
            boolean last = all.stream()
                    .noneMatch(other ->
                            !other.down() && RunningState.netOf(other.nid()).equals(net));
            found.add(down(ni).atMost(last ? Severity.ERROR : Severity.WARNING));
        });
        Map<String, String> recovering = state.recovering(true);
        recovering.keySet().removeAll(down.keySet());
        Finding queues = queuesTooLarge();
        if (queues != null) {
            found.add(queues);
            recovering.keySet().removeIf(nid -> nid.contains("@o2ib"));
        }
        if (!recovering.isEmpty()) {
            found.add(KernelStateCause.NI_RECOVERING
                    .broken(
                            "sends have failed on the kernel's " + RunningState.some(recovering.keySet())
                                    + ", which LNet avoids until it recovers",
                            RunningState.some(recovering.values()),
                            "health returns by itself once sends pass. If it stays low, see which counter rises under"
                                    + " 'health stats' in 'lnetctl net show -v 3', and check the card, its cable and its"
                                    + " switch port")
                    .as(Severity.WARNING));
        }
        return found;
    }

    /** The net starts with any peer_credits; the device refuses the queues only when a connection is made. */
    private @Nullable Finding queuesTooLarge() {
        KernelLog log = new KernelLog(state.kernel());
        List<String> nets = state.nis().stream()
                .map(ni -> RunningState.netOf(ni.nid()))
                .filter(net -> net.startsWith("o2ib"))
                .toList();
        return log.recent(QUEUE_REFUSED).stream()
                .filter(line -> !nets.isEmpty() && nets.stream().noneMatch(net -> log.netChangedSince(line, net)))
                .findFirst()
                .map(line -> KernelStateCause.QUEUES_TOO_LARGE.broken(
                        "the RDMA device refuses queues as large as ko2iblnd asks for",
                        line.quoted(),
                        "halve peer_credits, peer_credits_hiw and concurrent_sends in modprobe.d ('options ko2iblnd')"
                                + " or lnet.conf, then unmount Lustre, run lustre_rmmod and start it again"))
                .orElse(null);
    }

    private Finding down(RunningState.Ni ni) {
        String descr = "the kernel's " + ni.nid() + " is down";
        String net = RunningState.netOf(ni.nid());
        Nic nic = interfaceOf(ni.nid());
        Finding below = nic == null || !nic.exists() || nic.isUp() ? null : InterfaceChecks.obstacle(nic, Net.TCP);
        if (below != null) {
            return KernelStateCause.NI_DOWN.broken(
                    descr, below.descr(), below.diagnosis().fix() + "; LNet then uses it again by itself");
        }
        String addAgain = "lnetctl net del --net " + net + " --if %1$s; lnetctl net add --net " + net + " --if %1$s";
        addAgain = addAgain.formatted(nic == null ? "NAME" : Shell.quote(nic.name()));
        String address = RunningState.addressOf(ni.nid());
        // On other nets, such as kfi and gni, a NID has no IP address and its device is no network interface.
        boolean ip = Port.of(ni.nid()).isPresent();
        if (ip && (nic == null || !hasAddress(nic, address))) {
            return KernelStateCause.NI_DOWN.broken(
                    descr,
                    (nic == null ? "no interface of this network namespace has" : nic.name() + " no longer has")
                            + " the address " + address,
                    "give the interface that address again, or take its new one: " + addAgain);
        }
        boolean fatal = RunningState.number(shown(ni.nid()).get("health/fatal_error")) != 0;
        String sound = ip && nic != null ? nic.name() + " has its link and its address, yet " : "";
        if (state.isRouter() && !fatal && ni.silent() >= silenceLimit()) {
            return KernelStateCause.NI_DOWN
                    .broken(
                            descr,
                            sound + "this router has heard nothing on " + net + " for " + ni.silent()
                                    + " s, and so tells its peers not to route there",
                            "give the nodes on " + net + " their routes, which makes them ping this router: lnetctl"
                                    + " route add --net NET --gateway " + ni.nid()
                                    + "; if they have them, check the path from there with: lnetctl ping " + ni.nid())
                    .as(Severity.WARNING);
        }
        String health = state.recovering(true).get(ni.nid());
        if (!fatal && health != null) {
            return KernelStateCause.NI_DOWN.broken(
                    descr,
                    sound + "it is still in recovery: " + health,
                    "LNet takes it up once a recovery ping passes, which can take 15 minutes; or at once: " + addAgain);
        }
        // Only a router marks a silent net down, and only a router takes that mark off again.
        if (!fatal && !state.isRouter()) {
            boolean known = shown(ni.nid()).containsKey("health/fatal_error");
            return KernelStateCause.NI_DOWN.broken(
                    descr,
                    sound + "LNet has marked it down" + (known ? " without a fatal error" : "")
                            + "; a mark from a time as a router stays after 'set routing 0'",
                    (known ? "" : "unless dmesg shows a fault of the card, ") + "add it again: " + addAgain);
        }
        return KernelStateCause.NI_DOWN.broken(
                descr,
                sound + "LNet has marked it down" + (fatal ? " after a fatal error" : ""),
                "see the card's own lines in dmesg; once it is sound: " + addAgain);
    }

    /** The shortest silence after which any version marks a router's net down. */
    private long silenceLimit() {
        return RunningState.number(state.kernel().parameter("lnet", "router_ping_timeout"));
    }

    private Map<String, String> shown(String nid) {
        return state.shown("net").getOrDefault(nid, Map.of());
    }

    private @Nullable Nic interfaceOf(String nid) {
        Snapshot host = state.kernel().host();
        String name = shown(nid).get("0");
        return name != null
                ? new Nic(host, name)
                : Nic.all(host).stream()
                        .filter(nic -> hasAddress(nic, RunningState.addressOf(nid)))
                        .findFirst()
                        .orElse(null);
    }

    /** An IPv6 address has several spellings, so any one counts. */
    private static boolean hasAddress(Nic nic, String address) {
        return nic.addresses().stream()
                .anyMatch(each -> address.contains(":") ? each.contains(":") : each.startsWith(address + "/"));
    }
}
