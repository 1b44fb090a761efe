package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.KernelStateCause;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what keeps the kernel's LNet from being unconfigured, and a shutdown that waits. */
record ShutdownChecks(KernelLnet kernel) {
    /** These call LNetNIInit when they are loaded. The drivers only hold the module. */
    private static final List<String> USERS = List.of("ptlrpc", "lnet_selftest");

    private static final Pattern SERVER_MODULE = Pattern.compile("\\b(osd_ldiskfs|osd_zfs|ofd|mdt|mgs)\\b");

    private static final Pattern IN_SHUTDOWN = Pattern.compile("\\b(kiblnd_shutdown|ksocknal_shutdown"
            + "|lnet_clear_zombies_nis_locked|lnet_shutdown_lndn[a-z]+|lnet_peer_tables_cleanup|LNetNIFini)\\b");
    private static final Pattern WAITING =
            Pattern.compile("(?i)waiting for (\\d+ peers to disconnect|\\d+ conns to clean"
                    + "|zombie LNI|\\d+ zombies on peer table|ping data MD)");
    private static final Pattern DONE = Pattern.compile("^(Added|Removed) LNI ");

    List<Finding> findings() {
        return Stream.of(waiting(), busy()).filter(Objects::nonNull).toList();
    }

    /** Returns the mounts and modules that make {@code lnet unconfigure} fail, in the order in which they must go. */
    List<String> users() {
        return Stream.concat(
                        mounts().map(folder -> "mount " + folder), modules().map(module -> "module " + module))
                .toList();
    }

    private Stream<String> mounts() {
        return kernel.text("mounts")
                .lines()
                .map(line -> line.split(" ", -1))
                .filter(words -> words.length == 3)
                .map(words -> words[1]);
    }

    private Stream<String> modules() {
        return USERS.stream().filter(kernel::isLoaded);
    }

    /**
     * {@code lnet configure} takes a reference on the module, which {@code lnet unconfigure} drops even as it fails. With
     * that reference, a mount or the modules of a standby server, LNet is meant to be running.
     */
    private @Nullable Finding busy() {
        List<String> modules = modules().toList();
        long holders = Stream.of(kernel.text("modules/lnet/holders").split(" ", -1))
                .filter(name -> !name.isEmpty())
                .count();
        if (modules.isEmpty()
                || mounts().findAny().isPresent()
                || SERVER_MODULE
                        .matcher(kernel.text("modules/obdclass/holders"))
                        .find()
                || kernel.host().number("lnet/modules/lnet/refcnt", -1) != holders) {
            return null;
        }
        return KernelStateCause.LNET_BUSY
                .broken(
                        "'lnetctl lnet unconfigure' fails as busy while " + String.join(" and ", modules)
                                + (modules.size() == 1 ? " is" : " are") + " loaded",
                        "nothing else keeps LNet running, and no Lustre file system is mounted here",
                        "to stop LNet: "
                                + (modules.contains("lnet_selftest") ? "rmmod lnet_selftest; " : "")
                                + (modules.contains("ptlrpc") ? "lustre_rmmod ptlrpc; " : "")
                                + "it then stops by itself")
                .as(Severity.NOTE);
    }

    private @Nullable Finding waiting() {
        KernelLog log = new KernelLog(kernel);
        int done = log.all(DONE).stream().mapToInt(KernelLog.Entry::index).max().orElse(-1);
        // Its interval doubles each time, so even an old line counts while a task is blocked.
        Optional<KernelLog.Entry> line =
                log.all(WAITING).stream().filter(each -> each.index() > done).findFirst();
        for (String pid : kernel.host().names("lnet/tasks")) {
            String task = "tasks/" + pid + "/";
            String stack = kernel.text(task + "stack");
            Matcher place = IN_SHUTDOWN.matcher(stack + " " + kernel.text(task + "wchan"));
            boolean seen = place.find();
            if (kernel.text(task + "state").equals("D") && (seen || (stack.isEmpty() && line.isPresent()))) {
                return KernelStateCause.SHUTDOWN_WAITING.broken(
                        "the kernel is shutting a net down, and waits for its peers' connections and messages to end",
                        kernel.text(task + "comm") + " (pid " + pid + ") is blocked"
                                + (seen ? " in " + place.group(1) : "")
                                + line.map(each -> "; " + each.quoted()).orElse(""),
                        "it cannot be killed. Bring back the link or the peers that have gone, or wait some minutes for"
                                + " their time-outs; if it still waits then, only a reboot ends it. Next time, unmount"
                                + " and stop LNet before the network");
            }
        }
        return null;
    }
}
