package io.jlnet.cli.internal.doctor.kernel;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the kernel's LNet into facts under {@code lnet/}, as raw text. It loads no module and changes nothing. */
public final class KernelSurvey {
    static final String NO_DEBUGFS = "debugfs is not mounted";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final String FOLDERS = "/usr/sbin:/sbin:/usr/bin:/bin:/usr/local/sbin:/usr/local/bin";
    static final String DEBUGFS = "sys/kernel/debug/lnet/";
    static final int MAX_TABLE_BYTES = 256 << 10;
    private static final int MAX_PEER_BYTES = 2 << 20;
    private static final List<String> MODULES =
            List.of("libcfs", "lnet", "ksocklnd", "ko2iblnd", "lnet_selftest", "obdclass", "ptlrpc", "lustre");
    private static final List<String> WITH_PARAMETERS = List.of("lnet", "ksocklnd", "ko2iblnd");
    private static final List<Map.Entry<String, String>> SHOWS = List.of(
            Map.entry("net", "net show -v 4"),
            Map.entry("route", "route show -v"),
            Map.entry("routing", "routing show"),
            Map.entry("global", "global show"),
            Map.entry("stats", "stats show"),
            Map.entry("recovery-local", "debug recovery --local"),
            Map.entry("recovery-peer", "debug recovery --peer"),
            Map.entry("peer", "peer show -v 3"));

    private final KernelFacts facts;

    KernelSurvey(KernelFacts facts) {
        this.facts = facts;
    }

    /** Returns no facts on a host that has no trace of the kernel's LNet. */
    public static Map<String, String> ofHost() {
        List<String> folders = Stream.of(
                        (Objects.requireNonNullElse(System.getenv("PATH"), "") + ":" + FOLDERS).split(":"))
                .filter(folder -> folder.startsWith("/"))
                .toList();
        return new KernelSurvey(new KernelFacts(Path.of("/"), folders, new BoundedReads(TIMEOUT))).take();
    }

    Map<String, String> take() {
        new InstalledModules(facts).read();
        if (facts.all.isEmpty() && !facts.exists("sys/module/lnet") && !facts.exists("sys/module/libcfs")) {
            return Map.of();
        }
        MODULES.forEach(this::module);
        new ConfigSurvey(facts).read();
        if (facts.exists("sys/module/lnet")) {
            // Before lnetctl runs, so that the doctor's own is not among them.
            new TaskSurvey(facts).read();
            mounts();
            debugfs();
            lnetctl();
        }
        // Only the first network namespace has this setting.
        if (facts.exists("proc/sys/net/core") && !facts.exists("proc/sys/net/core/netdev_max_backlog")) {
            facts.put("namespace", "other");
        }
        new LogSurvey(facts).read();
        facts.put("uptime", facts.text("proc/uptime").split(" ", 2)[0]);
        new StateSurvey(facts).read();
        return facts.all;
    }

    private void module(String name) {
        String folder = "sys/module/" + name + "/";
        for (String file : List.of("version", "refcnt", "initstate")) {
            facts.put("modules/" + name + "/" + file, facts.text(folder + file));
        }
        facts.put("modules/" + name + "/holders", String.join(" ", facts.names(folder + "holders")));
        if (WITH_PARAMETERS.contains(name)) {
            for (String parameter : facts.names(folder + "parameters")) {
                facts.put("parameters/" + name + "/" + parameter, facts.text(folder + "parameters/" + parameter));
            }
        }
    }

    /** Leaves out the options, which can name keys. */
    private void mounts() {
        facts.put(
                "mounts",
                facts.text("proc/mounts", 4 << 20)
                        .lines()
                        .map(line -> line.split(" ", 4))
                        .filter(words -> words.length == 4 && words[2].startsWith("lustre"))
                        .limit(256)
                        .map(words -> words[0] + " " + words[1] + " " + words[2] + "\n")
                        .collect(Collectors.joining()));
    }

    private void debugfs() {
        // The other tables exist only while LNet is configured, and old versions do not check that.
        if (table("nis") && facts.get("debugfs/nis").lines().count() > 1) {
            for (String name : List.of("routes", "routers", "buffers", "peers")) {
                if (!table(name)) {
                    return;
                }
            }
        }
    }

    private boolean table(String name) {
        if (Files.notExists(facts.path(DEBUGFS))) {
            facts.put("unread/debugfs/" + name, NO_DEBUGFS);
            return false;
        }
        int limit = name.equals("peers") ? MAX_PEER_BYTES : MAX_TABLE_BYTES;
        return facts.store("debugfs/" + name, () -> facts.reads.file(facts.path(DEBUGFS + name), limit));
    }

    private void lnetctl() {
        String program = facts.program("lnetctl");
        // Without the module, lnetctl's netlink look-up would ask the kernel to load one.
        if (program == null || !facts.get("modules/lnet/initstate").equals("live") || !facts.exists("dev/lnet")) {
            return;
        }
        if (!facts.path("dev/lnet").toFile().canWrite()) {
            facts.put("unread/lnetctl/net", KernelFacts.DENIED);
            return;
        }
        for (Map.Entry<String, String> show : SHOWS) {
            List<String> command = Stream.concat(
                            Stream.of(program), Stream.of(show.getValue().split(" ")))
                    .toList();
            int limit = show.getKey().equals("peer") ? MAX_PEER_BYTES / 2 : MAX_TABLE_BYTES;
            boolean answered = facts.store("lnetctl/" + show.getKey(), () -> facts.reads.program(command, limit));
            // If the nets cannot be shown, LNet is not configured or is stuck, and the rest would fail too.
            if (!answered || facts.get("lnetctl/net").isEmpty()) {
                return;
            }
        }
    }
}
