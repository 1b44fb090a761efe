package io.jlnet.internal.ops.control.files;

import io.jlnet.internal.ops.config.read.Bounds;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files from which modprobe would take the options of LNet's modules on this host. */
public record ModprobeFiles(List<Path> folders, @Nullable Path commandLine) {
    private static final String VARIABLE = "JLNET_MODPROBE_PATH";
    private static final String FOLDERS =
            "/etc/modprobe.d:/run/modprobe.d:/usr/local/lib/modprobe.d:/usr/lib/modprobe.d:/lib/modprobe.d";
    private static final Pattern BOOT_OPTION =
            Pattern.compile("(?<!\\S)(lnet|ksocklnd|ko2iblnd)\\.([\\w-]+=(?:\"[^\"]*\"|\\S*))");

    public static ModprobeFiles ofHost() {
        String named = System.getenv(VARIABLE);
        List<Path> folders = Stream.of((named == null ? FOLDERS : named).split(":"))
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .toList();
        if (!folders.stream().allMatch(Path::isAbsolute)) {
            throw new IllegalArgumentException(VARIABLE + " takes absolute paths, not '" + named + "'");
        }
        return new ModprobeFiles(folders, named == null ? Path.of("/proc/cmdline") : null);
    }

    /**
     * Returns them by name, and then the kernel's command line. A file hides those of its name in later folders.
     *
     * @param forbidden gets a message for each file or folder that this user may not read
     */
    public List<Source> read(Consumer<String> forbidden) throws LnetException {
        try {
            List<Source> sources = new ArrayList<>();
            long size = 0;
            for (Path file : byName(forbidden).values()) {
                if (Files.isRegularFile(file) && mayRead(file, forbidden)) {
                    Source source = ConfigFiles.read(file).get(0);
                    size += source.text().length();
                    if (size > Bounds.BYTES) {
                        throw new LnetException(
                                Reason.BAD_ARGUMENT, file + ": more than the limit of " + Bounds.BYTES + " bytes");
                    }
                    sources.add(source);
                }
            }
            if (commandLine != null && Files.isReadable(commandLine)) {
                String options = BOOT_OPTION
                        .matcher(Files.readString(commandLine, StandardCharsets.ISO_8859_1))
                        .results()
                        .map(option -> "options " + option.group(1) + " " + option.group(2) + "\n")
                        .collect(Collectors.joining());
                sources.add(new Source(commandLine.toString(), options));
            }
            return sources.stream().filter(ConfigReader::isForModprobe).toList();
        } catch (LnetException e) {
            throw e;
        } catch (IOException | UncheckedIOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot read the module options: " + e.getMessage(), e);
        }
    }

    /** As {@link #read}, but returns each text by its file's name. */
    public Map<String, String> readTexts(Consumer<String> forbidden) throws LnetException {
        Map<String, String> texts = new LinkedHashMap<>();
        read(forbidden).forEach(source -> texts.put(source.name(), source.text()));
        return texts;
    }

    private Map<String, Path> byName(Consumer<String> forbidden) throws IOException {
        Map<String, Path> files = new TreeMap<>();
        for (Path folder : folders) {
            if (Files.isDirectory(folder) && mayRead(folder, forbidden)) {
                try (Stream<Path> entries = Files.list(folder)) {
                    entries.filter(file -> file.toString().endsWith(".conf"))
                            .limit(Bounds.FILES + 1)
                            .forEach(file -> files.putIfAbsent(String.valueOf(file.getFileName()), file));
                }
            }
            if (files.size() > Bounds.FILES) {
                throw new LnetException(
                        Reason.BAD_ARGUMENT, folder + ": more than the limit of " + Bounds.FILES + " files");
            }
        }
        return files;
    }

    private static boolean mayRead(Path path, Consumer<String> forbidden) {
        boolean readable = Files.isReadable(path);
        if (!readable) {
            forbidden.accept("cannot read " + path + ": permission is denied");
        }
        return readable;
    }
}
