package io.jlnet.cli.internal.doctor;

import io.jlnet.cli.internal.output.AtomicFile;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.control.text.JsonReader;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** A snapshot as a file: JSON with one fact on each line. Every later release reads version 1. */
final class SnapshotFile {
    static final int MAX_BYTES = 8 << 20;

    private static final String FORMAT = "jlnet-doctor";
    /** Changes only when a key changes its meaning. Readers ignore keys that they do not know. */
    private static final long VERSION = 1;
    /** Bounded, because the checks compare each interface with all the others. */
    private static final int MAX_INTERFACES = 4096;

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
        if (host.names("net").size() > MAX_INTERFACES) {
            throw new IllegalArgumentException("it has more than " + MAX_INTERFACES + " interfaces");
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

    static void write(Snapshot host, Path file) throws LnetException {
        String text = toText(host);
        // The text is ASCII.
        if (text.length() > MAX_BYTES) {
            throw new LnetException(
                    Reason.SYSTEM_ERROR,
                    "cannot write " + file + ": it would be larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        AtomicFile.write(file, text);
    }

    private static String why(Exception e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        return e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
    }
}
