package io.jlnet.internal.host;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the small text files of /proc and /sys, under a root that tests can replace. */
record HostFiles(Path root) {
    /** Returns a file's lines, or null if it cannot be read. */
    @Nullable
    List<String> linesOrNull(String path) {
        try {
            return Files.readAllLines(root.resolve(path), StandardCharsets.ISO_8859_1);
        } catch (IOException | InvalidPathException e) {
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

    /** Returns a file's first line, or an empty string. */
    String line(String path) {
        List<String> lines = linesOrNull(path);
        return lines == null || lines.isEmpty() ? "" : lines.get(0).strip();
    }

    /** Unlike a Path, a File accepts a name that this JVM's locale cannot encode. */
    private File file(String path) {
        return new File(root.toFile(), path);
    }

    boolean exists(String path) {
        return file(path).exists();
    }

    /** Returns the sorted names in a folder; none if it cannot be read. */
    List<String> names(String folder) {
        String[] names = file(folder).list();
        return names == null ? List.of() : Stream.of(names).sorted().toList();
    }

    /** Returns the last part of where a symbolic link leads, or an empty string. */
    String linkName(String path) {
        try {
            return String.valueOf(Files.readSymbolicLink(root.resolve(path)).getFileName());
        } catch (IOException | InvalidPathException e) {
            return "";
        }
    }

    /** Says whether this process may read and write a device node, without opening it. */
    String access(String path) {
        Path node = root.resolve(path);
        try {
            PosixFileAttributes mode = Files.readAttributes(node, PosixFileAttributes.class);
            return Files.isReadable(node) && Files.isWritable(node)
                    ? "usable"
                    : "denied: " + PosixFilePermissions.toString(mode.permissions()) + " " + mode.owner() + " "
                            + mode.group();
        } catch (AccessDeniedException e) {
            return "denied: its folder is closed to this user";
        } catch (IOException e) {
            return "missing";
        }
    }
}
