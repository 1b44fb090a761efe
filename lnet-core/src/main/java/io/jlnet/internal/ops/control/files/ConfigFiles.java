package io.jlnet.internal.ops.control.files;

import io.jlnet.internal.ops.config.read.Bounds;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.message.Request;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads configuration files, and carries them in a request: it is never the node that opens a file for a client. */
public final class ConfigFiles {
    private static final String NAME = "name.";
    private static final String TEXT = Request.FILE_TEXT;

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

    /** Returns a request with a file or folder in it. */
    public static Request attach(Request request, Path path) throws LnetException {
        return attach(request, read(path));
    }

    /** Returns a request with the standard input in it. */
    public static Request attach(Request request, InputStream input) throws IOException {
        return attach(request, List.of(read("standard input", input, Bounds.BYTES)));
    }

    public static Request attach(Request request, List<Source> sources) {
        Map<String, String> arguments = new LinkedHashMap<>(request.arguments());
        for (int i = 0; i < sources.size(); i++) {
            arguments.put(NAME + i, sources.get(i).name());
            arguments.put(TEXT + i, sources.get(i).text());
        }
        return new Request(request.command(), arguments);
    }

    static List<Source> attached(Request request) {
        List<Source> sources = new ArrayList<>();
        for (int i = 0; request.has(TEXT + i); i++) {
            sources.add(new Source(request.text(NAME + i), request.text(TEXT + i)));
        }
        return sources;
    }

    /** Returns a request without its files, and without some other arguments. */
    static Request bare(Request request, String... others) {
        Map<String, String> arguments = new LinkedHashMap<>(request.arguments());
        for (int i = 0; arguments.remove(TEXT + i) != null; i++) {
            arguments.remove(NAME + i);
        }
        Stream.of(others).forEach(arguments::remove);
        return new Request(request.command(), arguments);
    }
}
