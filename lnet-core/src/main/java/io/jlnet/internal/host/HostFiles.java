package io.jlnet.internal.host;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the small text files of /proc and /sys, under a root that tests can replace. */
record HostFiles(Path root) {
    /** Returns a file's lines, or null if it cannot be read. */
    @Nullable
    List<String> linesOrNull(String path) {
        try {
            return Files.readAllLines(root.resolve(path), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return null;
        }
    }

    /** Returns the words of each line; none if the file cannot be read. */
    List<List<String>> rows(String path) {
        List<String> lines = linesOrNull(path);
        return lines == null
                ? List.of()
                : lines.stream()
                        .map(line -> List.of(line.strip().split("\\s+")))
                        .toList();
    }

    /** Returns a file's first word, or an empty string. */
    String word(String path) {
        List<List<String>> rows = rows(path);
        return rows.isEmpty() ? "" : rows.get(0).get(0);
    }

    long number(String path, long otherwise) {
        String word = word(path);
        return word.matches("[0-9]{1,18}") ? Long.parseLong(word) : otherwise;
    }
}
