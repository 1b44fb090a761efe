package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.host.checks.Snapshot;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kernel's LNet in a snapshot. Whatever is missing or malformed counts as unknown. */
public record KernelLnet(Snapshot host) {
    private static final Pattern LOG_LINE = Pattern.compile("\\[ *(\\d{1,12}\\.\\d{1,9})\\] (.*)");

    /** @param seconds since boot */
    record LogLine(double seconds, String text) {}

    /** Returns whether the host has the kernel's LNet, loaded or only installed. */
    public boolean isPresent() {
        return !host.names("lnet").isEmpty();
    }

    /** Returns whether the snapshot was taken outside the host's own network namespace, as in a container. */
    boolean isInOtherNamespace() {
        return text("namespace").equals("other");
    }

    boolean isLoaded(String module) {
        return host.has("modules/" + module)
                || !host.names("lnet/modules/" + module).isEmpty();
    }

    /** Returns the fact {@code lnet/KEY}, or an empty text. */
    String text(String key) {
        return host.text("lnet/" + key);
    }

    String parameter(String module, String name) {
        return text("parameters/" + module + "/" + name);
    }

    /** Returns the words of each line of a table in debugfs, with its headings. */
    List<List<String>> table(String name) {
        return host.cached(
                "lnet table " + name,
                () -> text("debugfs/" + name)
                        .lines()
                        .filter(line -> !line.isBlank())
                        .map(line -> List.of(line.strip().split("\\s+")))
                        .toList());
    }

    /** Returns LNet's lines in the kernel's log, oldest first. */
    List<LogLine> log() {
        return host.cached(
                "lnet log",
                () -> text("log")
                        .lines()
                        .flatMap(line -> {
                            Matcher parts = LOG_LINE.matcher(line);
                            return parts.matches()
                                    ? Stream.of(new LogLine(Double.parseDouble(parts.group(1)), parts.group(2)))
                                    : Stream.empty();
                        })
                        .toList());
    }

    /** Returns how many seconds before the snapshot a line was logged. */
    long age(LogLine line) {
        String uptime = text("uptime");
        return uptime.matches("\\d{1,12}(\\.\\d{1,9})?")
                ? Math.max(0, (long) (Double.parseDouble(uptime) - line.seconds()))
                : 0;
    }
}
