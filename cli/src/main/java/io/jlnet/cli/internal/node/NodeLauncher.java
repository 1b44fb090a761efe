package io.jlnet.cli.internal.node;

import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.LockFile;
import io.jlnet.internal.ops.control.SocketFiles;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Starts a node in the background, and waits for a node's process to end. */
public final class NodeLauncher {
    private static final int MAX_OUTPUT_CHARS = 2000;
    private static final long CLOSE_SECONDS = 10;
    private static final long EXIT_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private NodeLauncher() {}

    /** Runs a command on a new node, which stays only if it succeeds, or on one that another process just started. */
    public static Reply startWith(Path socket, Request first, Duration timeout) throws IOException {
        SocketFiles.prepareFolder(socket);
        LockFile lock = LockFile.take(socket, ".start", timeout);
        try (lock) {
            Reply reply = ControlClient.call(socket, first, timeout);
            return reply != null ? reply : launch(socket, first, timeout);
        }
    }

    /** As {@link #startWith}, but beside the default socket if a node without that port has it. 0 is a new port. */
    public static Reply startWithPort(Path usual, int port, Request first, Duration timeout) throws IOException {
        SocketFiles.prepareFolder(usual);
        Path own = LocalNodes.beside(usual, port);
        LockFile lock = LockFile.take(usual, ".start", timeout);
        try (lock) {
            Long held = LocalNodes.portAt(usual);
            if (LocalNodes.portAt(own) == null && (held == null || (port > 0 && held == port))) {
                Reply reply = ControlClient.call(usual, first, timeout);
                return reply != null ? reply : launch(usual, first, timeout);
            }
        }
        Reply reply = startWith(own, first, timeout);
        List<String> warnings = new ArrayList<>(reply.warnings());
        if (reply.errors().isEmpty()) {
            warnings.add("this node is not at the default socket, so name it with --node "
                    + reply.result().getOrDefault("port", port));
        }
        return reply.withWarnings(warnings);
    }

    private static Reply launch(Path socket, Request first, Duration timeout) throws IOException {
        Process node = new ProcessBuilder(NodeCommandLine.of(socket))
                .directory(new File("/"))
                .redirectErrorStream(true)
                .start();
        CompletableFuture<Reply> answer = CompletableFuture.supplyAsync(
                () -> sendFirstCommand(node, first), task -> new Thread(task, "jlnet-launch").start());
        boolean stays = false;
        try {
            Reply reply = answer.get(timeout.toSeconds(), TimeUnit.SECONDS);
            stays = reply.errors().isEmpty();
            if (!stays) {
                node.waitFor(CLOSE_SECONDS, TimeUnit.SECONDS);
                removeEmptyLog(socket);
            }
            return reply;
        } catch (TimeoutException e) {
            throw new LnetException(Reason.TIMED_OUT, "the node did not start in " + timeout.toSeconds() + " s", e);
        } catch (ExecutionException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "the node did not start: " + e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LnetException(Reason.CANCELLED, "interrupted while the node was starting", e);
        } finally {
            if (!stays) {
                node.destroyForcibly();
            }
        }
    }

    private static Reply sendFirstCommand(Process node, Request first) {
        StringJoiner otherOutput = new StringJoiner("; ").setEmptyValue("it ended with no output");
        String writeFailure = "";
        try (OutputStream input = node.getOutputStream()) {
            JsonWriter.write(first.toTree(), part -> input.write(part.getBytes(StandardCharsets.UTF_8)));
        } catch (IOException e) {
            writeFailure = " (" + e.getMessage() + ")";
        }
        try (BufferedReader output = node.inputReader(StandardCharsets.UTF_8)) {
            for (String line; (line = output.readLine()) != null; ) {
                if (line.startsWith(BackgroundNode.REPLY_MARK)) {
                    return Reply.fromJson(line.substring(BackgroundNode.REPLY_MARK.length()));
                }
                if (!line.isBlank() && !line.startsWith("\t") && otherOutput.length() < MAX_OUTPUT_CHARS) {
                    otherOutput.add(line);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Reply.failed(Problem.of(Reason.SYSTEM_ERROR, "the node did not start: " + otherOutput + writeFailure));
    }

    private static void removeEmptyLog(Path socket) throws IOException {
        Path log = Path.of(socket + BackgroundNode.LOG_SUFFIX);
        if (Files.isWritable(log) && Files.isRegularFile(log) && Files.size(log) == 0) {
            Files.delete(log);
        }
    }

    /** Waits a moment for the process of a node that has closed. */
    public static void awaitEnd(long pid) {
        long deadline = System.nanoTime() + EXIT_NANOS;
        while (pid != ProcessHandle.current().pid() && isRunning(pid) && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Unlike {@link ProcessHandle#isAlive}, does not count a zombie, which in a container may never be reaped. */
    private static boolean isRunning(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), StandardCharsets.ISO_8859_1);
            return !stat.startsWith(") Z", stat.lastIndexOf(')'));
        } catch (IOException e) {
            return false;
        }
    }
}
