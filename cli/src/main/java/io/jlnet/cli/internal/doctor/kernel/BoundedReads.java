package io.jlnet.cli.internal.doctor.kernel;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Reads files and programs' output with limits on size and time, since a stuck LNet can block a read for ever. */
record BoundedReads(Duration timeout) {
    private static final int MAX_TRIES = 5;

    /** The read did not end in time. */
    static final class NoAnswer extends IOException {
        private static final long serialVersionUID = 1;

        NoAnswer(Duration timeout) {
            super("no answer in " + timeout.toSeconds() + " s");
        }
    }

    /** @param cut whether there was more, in which case the text ends with a whole line */
    record Text(String text, boolean cut) {}

    /** Something that takes what it needs from a stream. */
    interface Reader<T> {
        T read(InputStream in) throws IOException;
    }

    Text file(Path file, int maxBytes) throws IOException {
        return inTime(() -> table(() -> Files.newInputStream(file), maxBytes));
    }

    /** A table in debugfs fails with ESTALE if it changes while it is read, as when a client connects. */
    static Text table(Callable<InputStream> open, int maxBytes) throws Exception {
        for (int tries = 1; ; tries++) {
            try (InputStream in = open.call()) {
                return head(in, maxBytes);
            } catch (IOException e) {
                if (tries == MAX_TRIES || !String.valueOf(e.getMessage()).contains("Stale")) {
                    throw e;
                }
            }
        }
    }

    Text program(List<String> command, int maxBytes) throws IOException {
        return program(command, in -> head(in, maxBytes));
    }

    /** Throws with the program's first complaint if it fails. */
    Text program(List<String> command, Reader<Text> reader) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectInput(new File("/dev/null"));
        builder.environment().put("LC_ALL", "C");
        Process process = builder.start();
        try {
            FutureTask<Text> errors = start(() -> head(process.getErrorStream(), 1 << 16));
            return inTime(() -> {
                Text output = reader.read(process.getInputStream());
                if (!output.cut() && process.waitFor() != 0) {
                    String said = errors.get().text().strip().replaceAll("\\s+", " ");
                    throw new IOException(
                            said.isEmpty()
                                    ? "exit status " + process.exitValue()
                                    : said.substring(0, Math.min(said.length(), 200)));
                }
                return output;
            });
        } finally {
            // Process.destroyForcibly also closes the streams, which waits for a blocked reader.
            process.toHandle().destroyForcibly();
        }
    }

    private static Text head(InputStream in, int maxBytes) throws IOException {
        // debugfs refuses a read that has no room for a whole row, so each read gets the whole buffer.
        byte[] buffer = new byte[1 << 16];
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int count = 0; count >= 0; count = all.size() > maxBytes ? -1 : in.read(buffer)) {
            all.write(buffer, 0, count);
        }
        String text = all.toString(StandardCharsets.ISO_8859_1);
        return text.length() > maxBytes
                ? new Text(text.substring(0, text.lastIndexOf('\n', maxBytes - 1) + 1), true)
                : new Text(text, false);
    }

    private static <T> FutureTask<T> start(Callable<T> read) {
        FutureTask<T> task = new FutureTask<>(read);
        Thread thread = new Thread(task, "jlnet-doctor-read");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    <T> T inTime(Callable<T> read) throws IOException {
        try {
            return start(read).get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new NoAnswer(timeout);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }
}
