package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.lnet.Net;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The attempts to add a net that the kernel's log shows to have failed, leaving out those that are history. */
final class FailedStarts {
    private static final Pattern NOT_FOUND =
            Pattern.compile("(ko2iblnd|ksocklnd): failed to find (?:UP )?interface (\\S+)$");
    private static final Pattern NO_DEVICE =
            Pattern.compile("Failed to bind (\\S+?):(?:[0-9.]{7,15}|(?:[0-9a-f]*:){2}[0-9a-f:]*) to device.*: (-\\d+)");
    private static final Pattern FAILED = Pattern.compile("Error -\\d+ starting up LNI (o2ib|tcp)");
    private static final Pattern ADDED = Pattern.compile("Added LNI \\S+@(o2ib|tcp)");
    private static final Pattern UNNAMED =
            Pattern.compile("No matching interfaces|find any usable interfaces|find UP interface with IP");

    enum Kind {
        /** The interface was missing, down or without an address, or had no RDMA device. */
        NAMED_INTERFACE,
        /** The same, but the log has no name. */
        SOME_INTERFACE,
        OTHER
    }

    /** @param name empty unless the kind is {@code NAMED_INTERFACE} */
    record Failure(Kind kind, Net type, String name, KernelLnet.LogLine line) {}

    private FailedStarts() {}

    static List<Failure> of(KernelLnet kernel) {
        Map<String, Failure> failures = new LinkedHashMap<>();
        KernelLnet.LogLine previous = null;
        boolean explained = false;
        for (KernelLnet.LogLine line : kernel.log()) {
            // A driver logs its reason about a second before LNet logs the failure.
            if (previous != null && line.seconds() - previous.seconds() > 10) {
                previous = null;
                explained = false;
            }
            Matcher added = ADDED.matcher(line.text());
            Matcher failed = FAILED.matcher(line.text());
            Failure failure = reason(line);
            if (line.text().contains("HW NUMA nodes")) {
                // libcfs has been loaded anew.
                failures.clear();
            } else if (added.find()) {
                failures.values().removeIf(each -> each.type().equals(Net.parse(added.group(1))));
            } else if (failed.find()) {
                failure = explained
                        ? null
                        : new Failure(
                                Kind.OTHER, Net.parse(failed.group(1)), "", Objects.requireNonNullElse(previous, line));
                previous = null;
                explained = false;
            } else if (line.text().startsWith("LNetError")) {
                // A port that is taken has a check of its own.
                explained |= failure != null || line.text().matches(".*(-98|already in use).*");
                previous = line;
            }
            if (failure != null) {
                failures.put(failure.kind() + " " + failure.type() + " " + failure.name(), failure);
            }
        }
        return failures.values().stream()
                .filter(each -> kernel.isLoaded("lnet") && isCurrent(kernel, each.line()))
                .limit(32)
                .toList();
    }

    /** An old failure on a host that runs other nets was a try that its user has given up. */
    static boolean isCurrent(KernelLnet kernel, KernelLnet.LogLine line) {
        return kernel.age(line) <= KernelLog.RECENT_SECONDS
                || (RunningNets.areKnown(kernel) && RunningNets.of(kernel).isEmpty());
    }

    private static @Nullable Failure reason(KernelLnet.LogLine line) {
        Matcher notFound = NOT_FOUND.matcher(line.text());
        if (notFound.find()) {
            return new Failure(
                    Kind.NAMED_INTERFACE,
                    notFound.group(1).equals("ko2iblnd") ? Net.O2IB : Net.TCP,
                    notFound.group(2),
                    line);
        }
        Matcher noDevice = NO_DEVICE.matcher(line.text());
        if (noDevice.find() && !noDevice.group(2).equals("-98")) {
            return new Failure(Kind.NAMED_INTERFACE, Net.O2IB, noDevice.group(1), line);
        }
        return UNNAMED.matcher(line.text()).find()
                ? new Failure(Kind.SOME_INTERFACE, line.text().contains("ko2iblnd") ? Net.O2IB : Net.TCP, "", line)
                : null;
    }
}
