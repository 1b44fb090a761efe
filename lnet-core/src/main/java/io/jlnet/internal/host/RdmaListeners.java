package io.jlnet.internal.host;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the listeners on an rdma_cm port with iproute2's {@code rdma}. No file lists them, and a trial bind could take
 * the port from a node.
 */
public final class RdmaListeners {
    private static final Pattern LISTENER =
            Pattern.compile("state LISTEN ps TCP (?:pid (\\d+) )?comm (.*?) src-addr \\[?([^ \\]]+)]?:(\\d+)");
    private static final int MAX_BYTES = 16 << 20;
    private static final long TIMEOUT_SECONDS = 20;

    private RdmaListeners() {}

    /** Returns facts for a snapshot; none if the tool is missing. */
    public static Map<String, String> read(long port) {
        try {
            Process tool = new ProcessBuilder("rdma", "resource", "show", "cm_id")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS).execute(tool::destroyForcibly);
            try (InputStream output = tool.getInputStream()) {
                return parse(new String(output.readNBytes(MAX_BYTES), StandardCharsets.UTF_8), port);
            }
        } catch (IOException unknown) {
            return Map.of();
        }
    }

    private static Map<String, String> parse(String listing, long port) {
        Map<String, String> facts = new HashMap<>();
        for (Matcher row = LISTENER.matcher(listing); row.find(); ) {
            if (row.group(4).equals(Long.toString(port))) {
                String address = row.group(3).matches("0\\.0\\.0\\.0|::") ? "*" : row.group(3);
                facts.put(
                        "holders/rdma/" + port + "/" + address,
                        row.group(1) == null
                                ? "the kernel's " + row.group(2)
                                : "pid " + processOf(row.group(1)) + " (" + row.group(2) + ")");
            }
        }
        return facts;
    }

    /** The kernel records the thread that created a cm_id, so this looks up its process. */
    private static String processOf(String thread) {
        try {
            String status = Files.readString(Path.of("/proc", thread, "status"), StandardCharsets.ISO_8859_1);
            Matcher group = Pattern.compile("\nTgid:\\s*(\\d+)").matcher(status);
            return group.find() ? group.group(1) : thread;
        } catch (IOException gone) {
            return thread;
        }
    }
}
