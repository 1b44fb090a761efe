package io.jlnet.internal.ops.control.files;

import io.jlnet.internal.ops.config.read.Bounds;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads configuration files from disk or from a stream, within the limits on their size and number. */
public final class ConfigFiles {

    private ConfigFiles() {}

    /** Reads a file; or those of a folder that modprobe would read, in its order. */
    public static List<Source> read(Path path) throws LnetException {
        try {
            return Files.isDirectory(path) ? readFolder(path) : List.of(readFile(path, Bounds.BYTES));
        } catch (NoSuchFileException | AccessDeniedException e) {
            String why = e instanceof NoSuchFileException ? "there is no such file" : "permission is denied";
            throw new LnetException(Reason.BAD_ARGUMENT, "cannot read " + e.getFile() + ": " + why, e);
        } catch (LnetException e) {
            throw e;
        } catch (IOException | UncheckedIOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot read " + path + ": " + e.getMessage(), e);
        }
    }

    static Source read(String name, InputStream input) throws IOException {
        return read(name, input, Bounds.BYTES);
    }

    private static List<Source> readFolder(Path folder) throws IOException {
        List<Path> files;
        try (Stream<Path> entries = Files.list(folder)) {
            files = entries.filter(file -> file.toString().endsWith(".conf") && Files.isRegularFile(file))
                    .limit(Bounds.FILES + 1)
                    .sorted()
                    .toList();
        }
        if (files.size() > Bounds.FILES) {
            throw new LnetException(
                    Reason.BAD_ARGUMENT, folder + ": more than the limit of " + Bounds.FILES + " files");
        }
        List<Source> sources = new ArrayList<>();
        int room = Bounds.BYTES;
        for (Path file : files) {
            Source source = readFile(file, room);
            room -= source.text().length();
            if (ConfigReader.isForModprobe(source)) {
                sources.add(source);
            }
        }
        return sources;
    }

    private static Source readFile(Path file, int room) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return read(file.toString(), input, room);
        }
    }

    private static Source read(String name, InputStream input, int room) throws IOException {
        byte[] bytes = input.readNBytes(room + 1);
        if (bytes.length > room) {
            throw new LnetException(Reason.BAD_ARGUMENT, name + ": more than the limit of " + Bounds.BYTES + " bytes");
        }
        return Source.of(name, bytes);
    }
}
