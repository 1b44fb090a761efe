package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.KernelSetupCause;
import io.jlnet.internal.host.checks.EvidenceText;
import io.jlnet.internal.ops.control.text.Tree;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report's {@code kernel} section, and the note about what could not be read. */
final class KernelSection {
    private KernelSection() {}

    static Map<String, Object> of(KernelLnet kernel) {
        Map<String, Object> tree = Tree.of("state", state(kernel));
        // The version of lnet itself is the same in every release.
        if (!kernel.text("modules/obdclass/version").isEmpty()) {
            tree.put("lustre_version", kernel.text("modules/obdclass/version"));
        }
        List<String> drivers =
                Stream.of("ko2iblnd", "ksocklnd").filter(kernel::isLoaded).toList();
        if (!drivers.isEmpty()) {
            tree.put("drivers", drivers);
        }
        if (!RunningNets.of(kernel).isEmpty()) {
            tree.put(
                    "nids",
                    RunningNets.of(kernel).stream().map(KernelSection::describe).toList());
        }
        if (!kernel.table("routes").isEmpty()) {
            tree.put("routing", new RunningState(kernel).isRouter() ? 1L : 0L);
            tree.put("routes", countNids(kernel, "routes"));
        }
        if (!kernel.table("peers").isEmpty()) {
            tree.put("peer_nids", countNids(kernel, "peers"));
        }
        List<String> users = new ShutdownChecks(kernel).users();
        if (!users.isEmpty()) {
            tree.put("used_by", users);
        }
        return tree;
    }

    private static long countNids(KernelLnet kernel, String table) {
        return kernel.table(table).stream()
                .filter(row -> row.stream().anyMatch(word -> word.contains("@") && !word.equals("0@lo")))
                .count();
    }

    private static Map<String, Object> describe(RunningNets.Ni ni) {
        Map<String, Object> tree = Tree.of("nid", ni.nid(), "status", ni.status());
        if (!ni.name().isEmpty()) {
            tree.put("interface", ni.name());
        }
        return tree;
    }

    static String state(KernelLnet kernel) {
        if (!kernel.isLoaded("lnet")) {
            return "not loaded";
        }
        if (!RunningNets.of(kernel).isEmpty()) {
            return "running";
        }
        return !RunningNets.areKnown(kernel)
                ? "loaded"
                : RunningNets.isUnconfigured(kernel) ? "not configured" : "configured without a net";
    }

    static @Nullable Finding unread(KernelLnet kernel) {
        List<String> missed = new ArrayList<>();
        Set<String> fixes = new LinkedHashSet<>();
        kernel.host().facts().forEach((key, why) -> {
            String what = key.replaceFirst("^lnet/(unread|cut)/", "");
            if (key.equals("lnet/cut/lnetctl/peer")) {
                missed.add("the health of the peers after the first 1 MiB of lnetctl peer show");
                fixes.add("see 'health value' in 'lnetctl peer show -v 3'");
            } else if (key.startsWith("lnet/cut/") && !what.endsWith(StateSurvey.LATER)) {
                missed.add("the end of " + name(what) + " (too long)");
                fixes.add("read the rest by hand");
            } else if (key.startsWith("lnet/unread/") && matters(kernel, what, why)) {
                missed.add(name(what) + " (" + why + ")");
                fixes.add(
                        why.contains("denied")
                                ? "use sudo"
                                : why.equals(KernelSurvey.NO_DEBUGFS)
                                        ? "mount -t debugfs none /sys/kernel/debug"
                                        : "look at it by hand");
            }
        });
        for (String why : KernelConfig.of(kernel).unparsed) {
            missed.add(why);
            fixes.add("check that line");
        }
        return missed.isEmpty()
                ? null
                : KernelSetupCause.NOT_EXAMINED
                        .broken(
                                "some of the kernel's LNet could not be read, and is not judged",
                                EvidenceText.list(missed),
                                String.join("; ", fixes))
                        .as(Severity.NOTE);
    }

    /** An LNet that is not configured has nothing to show, and an older lnetctl lacks some commands. */
    private static boolean matters(KernelLnet kernel, String what, String why) {
        if (what.startsWith("lnetctl/") && !what.equals("lnetctl/net")) {
            return why.startsWith("no answer");
        }
        return !why.equals(KernelFacts.ABSENT) && !(RunningNets.isUnconfigured(kernel) && what.equals("lnetctl/net"));
    }

    private static String name(String key) {
        return key.replaceFirst("^debugfs/", "/sys/kernel/debug/lnet/")
                .replaceFirst("^lnetctl/(.*)", "lnetctl $1 show")
                .replaceFirst("^files/", "/")
                .replaceFirst("^log$", "the kernel's log");
    }
}
