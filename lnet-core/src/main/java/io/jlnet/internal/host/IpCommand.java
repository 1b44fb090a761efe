package io.jlnet.internal.host;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs iproute2's {@code ip}. Routing rules are reached only through netlink, which Java lacks. */
public final class IpCommand {
    private static final long LIMIT_SECONDS = 10;

    private IpCommand() {}

    /** Returns the words of each line of output. Throws with that output if the command fails. */
    public static List<List<String>> run(boolean ipv6, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(program(), ipv6 ? "-6" : "-4", "-oneline"));
        command.addAll(arguments);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        // On a time-out, killing the process unblocks the read below.
        var unused =
                ended.completeOnTimeout(false, LIMIT_SECONDS, TimeUnit.SECONDS).thenRun(process::destroyForcibly);
        try {
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            if (process.waitFor() != 0) {
                throw new IOException("'ip " + String.join(" ", arguments) + "' failed: " + output.replace('\n', ' '));
            }
            return output.lines()
                    .map(line -> List.of(line.strip().split("\\s+")))
                    .toList();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for ip");
        } finally {
            ended.complete(true);
        }
    }

    /** Returns the word after a keyword, or an empty string. */
    public static String valueOf(String keyword, List<String> line) {
        int at = line.indexOf(keyword);
        return at < 0 || at + 1 == line.size() ? "" : line.get(at + 1);
    }

    /** PATH is not searched, because it often lacks sbin. */
    private static String program() throws IOException {
        return Stream.of("/usr/sbin/ip", "/sbin/ip", "/usr/bin/ip", "/bin/ip")
                .filter(path -> new File(path).canExecute())
                .findFirst()
                .orElseThrow(() -> new IOException("iproute2's ip is not installed"));
    }
}
