package io.jlnet.cli.internal.doctor.kernel;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The facts under {@code lnet/} while they are gathered, from a root folder that tests can replace. */
final class KernelFacts {
    static final String DENIED = "permission denied";
    static final String ABSENT = "not there";

    final Map<String, String> all = new HashMap<>();
    final BoundedReads reads;
    private final Path root;
    private final List<String> programFolders;

    KernelFacts(Path root, List<String> programFolders, BoundedReads reads) {
        this.root = root;
        this.programFolders = programFolders;
        this.reads = reads;
    }

    void put(String key, String value) {
        if (!value.isEmpty()) {
            all.put("lnet/" + key, value);
        }
    }

    String get(String key) {
        return all.getOrDefault("lnet/" + key, "");
    }

    /** Stores what a read gives, even nothing, or else why it failed. Returns false if it gave no answer in time. */
    boolean store(String key, Callable<BoundedReads.Text> read) {
        try {
            BoundedReads.Text text = read.call();
            all.put("lnet/" + key, text.text());
            put("cut/" + key, text.cut() ? "yes" : "");
            return true;
        } catch (Exception e) {
            put("unread/" + key, why(e));
            return !(e instanceof BoundedReads.NoAnswer);
        }
    }

    private static String why(Exception failure) {
        String said = String.valueOf(failure.getMessage());
        if (failure instanceof AccessDeniedException
                || said.contains("Operation not permitted")
                || said.contains("Permission denied")) {
            return DENIED;
        }
        return failure instanceof NoSuchFileException ? ABSENT : said;
    }

    Path path(String path) {
        return root.resolve(path);
    }

    boolean exists(String path) {
        return new File(root.toFile(), path).exists();
    }

    List<String> names(String folder) {
        String[] names = new File(root.toFile(), folder).list();
        return names == null ? List.of() : Stream.of(names).sorted().toList();
    }

    /** Returns the start of a file that never blocks, or an empty text. */
    String text(String path, int maxBytes) {
        try (InputStream in = Files.newInputStream(path(path))) {
            return new String(in.readNBytes(maxBytes), StandardCharsets.ISO_8859_1).strip();
        } catch (IOException | InvalidPathException e) {
            return "";
        }
    }

    String text(String path) {
        return text(path, 4096);
    }

    /** Finds a compiled program. A script may be jlnetctl, or a wrapper that loads modules, and is passed over. */
    @Nullable
    String program(String name) {
        return programFolders.stream()
                .map(folder -> folder + "/" + name)
                .filter(file -> new File(file).canExecute() && text(file, 4).equals("\177ELF"))
                .findFirst()
                .orElse(null);
    }
}
