package io.jlnet.cli.internal.doctor;

import io.jlnet.internal.control.text.JsonReader;
import io.jlnet.internal.control.text.JsonWriter;
import io.jlnet.internal.diagnosis.local.Snapshot;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** A snapshot as a file: JSON with one fact on each line. Every later release reads version 1. */
final class SnapshotFile {
    static final int MAX_BYTES = 8 << 20;

    private static final String FORMAT = "jlnet-doctor";
    /** Changes only when a key changes its meaning. Readers pass over keys that they do not know. */
    private static final long VERSION = 1;
    /** The checks compare each interface with the others. */
    private static final int MOST_INTERFACES = 4096;

    private SnapshotFile() {}

    static String toText(Snapshot host) {
        StringJoiner text = new StringJoiner(
                ",\n", "{\"format\": \"" + FORMAT + "\", \"version\": " + VERSION + ", \"facts\": {\n", "\n}}\n");
        host.facts().forEach((key, value) -> text.add(JsonWriter.write(key) + ": " + JsonWriter.write(value)));
        return text.toString();
    }

    static Snapshot fromText(String text) {
        Map<String, Object> fields = JsonReader.read(text.startsWith("\uFEFF") ? text.substring(1) : text);
        if (!FORMAT.equals(fields.get("format")) || !(fields.get("version") instanceof Long version) || version < 1) {
            throw new IllegalArgumentException("it is not a file of 'jlnetctl doctor --save'");
        }
        if (version > VERSION) {
            throw new IllegalArgumentException(
                    "it has version " + version + ", and this jlnetctl reads up to " + VERSION + "; use a newer one");
        }
        if (!(fields.get("facts") instanceof Map<?, ?> given) || given.isEmpty()) {
            throw new IllegalArgumentException("it has no facts");
        }
        Map<String, String> facts = new HashMap<>();
        given.forEach((key, value) -> {
            if (!(value instanceof String fact)) {
                throw new IllegalArgumentException("its fact '" + key + "' is not a string");
            }
            facts.put(key.toString(), fact);
        });
        Snapshot host = new Snapshot(facts);
        host.names("node/nids").forEach(Nid::parse);
        if (host.names("net").size() > MOST_INTERFACES) {
            throw new IllegalArgumentException("it has more than " + MOST_INTERFACES + " interfaces");
        }
        return host;
    }

    static Snapshot read(Path file) throws LnetException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException("it is larger than " + (MAX_BYTES >> 20) + " MiB");
            }
            return fromText(new String(bytes, StandardCharsets.UTF_8));
        } catch (IOException | IllegalArgumentException e) {
            throw new LnetException(Reason.BAD_ARGUMENT, "cannot read the snapshot " + file + ": " + why(e), e);
        }
    }

    /** Writes beside the file and then renames, so that a failure leaves what was there. */
    static void write(Snapshot host, Path file) throws LnetException {
        byte[] bytes = toText(host).getBytes(StandardCharsets.UTF_8);
        try {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new IOException("it is not a regular file");
            }
            if (bytes.length > MAX_BYTES) {
                throw new IOException("it would be larger than " + (MAX_BYTES >> 20) + " MiB");
            }
            Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            Path draft = target.resolveSibling(
                    ".jlnet-doctor-" + ProcessHandle.current().pid() + "-" + System.nanoTime());
            try {
                try (FileChannel out =
                        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                    for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
                        out.write(rest);
                    }
                    out.force(true);
                }
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot save the snapshot as " + file + ": " + why(e), e);
        }
    }

    private static String why(Exception e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        return e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
    }
}
