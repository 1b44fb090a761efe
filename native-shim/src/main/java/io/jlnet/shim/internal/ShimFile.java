package io.jlnet.shim.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The shim as a file that can be loaded. Closing it removes what was unpacked; a loaded library stays loaded. */
public final class ShimFile implements AutoCloseable {
    /** The system property that names a shim to use instead of the one in the jar. */
    public static final String PATH_PROPERTY = "jlnet.shim.path";

    private static final String NAME = "libjlnet.so";
    private static final List<String> KNOWN_CPUS = List.of("x86_64", "aarch64", "ppc64le", "riscv64", "s390x");

    private final Path path;
    private final @Nullable PrivateFolder folder;

    private ShimFile(Path path, @Nullable PrivateFolder folder) {
        this.path = path;
        this.folder = folder;
    }

    /** The shim itself is valid, but cannot be unpacked in or run from the chosen folder. */
    public static final class FolderException extends IOException {
        private static final long serialVersionUID = 1;

        FolderException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    /** Finds the shim for this JVM. The exception's message is for the user. */
    public static ShimFile find() throws IOException {
        String override = System.getProperty(PATH_PROPERTY, "");
        if (!override.isEmpty()) {
            return at(Path.of(override));
        }
        return unpack(System.getProperty("os.arch"), Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** Checks and uses a shim that the user has named. */
    public static ShimFile at(Path file) throws IOException {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new IOException(PATH_PROPERTY + " names " + file + ", which is not a readable file");
        }
        Path real = file.toRealPath();
        Path unsafe = PrivateFolder.firstReplaceable(real);
        if (unsafe != null) {
            throw new IOException(PATH_PROPERTY + " names " + file + ", but another user can change " + unsafe);
        }
        // The dynamic loader reports a library for another CPU as a missing file.
        int machine = ElfHeader.machineOf(file);
        if (machine == ElfHeader.NOT_ELF) {
            throw new IOException(PATH_PROPERTY + " names " + file + ", which is not a shared library");
        }
        Path self = Path.of("/proc/self/exe");
        if (Files.isReadable(self) && machine != ElfHeader.machineOf(self)) {
            throw new IOException(PATH_PROPERTY + " names " + file + ", which was built for another CPU");
        }
        return new ShimFile(real, null);
    }

    /** Copies the jar's shim for a CPU, named as {@code os.arch} does, to a new private folder under a parent. */
    public static ShimFile unpack(String architecture, Path parent) throws IOException {
        String cpu = architecture.equals("amd64") ? "x86_64" : architecture;
        try (InputStream library = ShimFile.class.getResourceAsStream(resource(cpu))) {
            if (library == null) {
                throw new IOException(explainAbsence(cpu));
            }
            PrivateFolder folder = PrivateFolder.under(parent);
            ShimFile file = new ShimFile(folder.path().resolve(NAME), folder);
            try {
                Files.copy(library, file.path);
                Files.setPosixFilePermissions(file.path, PosixFilePermissions.fromString("r-x------"));
            } catch (IOException e) {
                file.close();
                throw new FolderException("cannot unpack " + NAME + " under " + parent + " (" + e + ")", e);
            }
            if (!Files.isExecutable(file.path)) {
                file.close();
                throw new FolderException("cannot run " + NAME + " from " + parent + ", which is mounted noexec", null);
            }
            return file;
        }
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        if (folder != null) {
            folder.close();
        }
    }

    private static String explainAbsence(String cpu) {
        List<String> others = KNOWN_CPUS.stream()
                .filter(other -> ShimFile.class.getResource(resource(other)) != null)
                .toList();
        return others.isEmpty()
                ? "jlnet was built without " + NAME + " (-Dshim.skip)"
                : "this build's " + NAME + " is for " + String.join(", ", others) + ", not for " + cpu;
    }

    private static String resource(String cpu) {
        return "/io/jlnet/shim/linux-" + cpu + "/" + NAME;
    }
}
