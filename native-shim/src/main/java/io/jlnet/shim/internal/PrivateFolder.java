package io.jlnet.shim.internal;

import io.jlnet.shim.internal.ShimFile.FolderException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/** A new folder for native code, in which no other user can put or swap a file. Closing removes it and its files. */
public final class PrivateFolder implements AutoCloseable {
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
    private static final int STICKY = 1 << 9;

    private final Path path;

    private PrivateFolder(Path path) {
        this.path = path;
    }

    public static PrivateFolder under(Path parent) throws FolderException {
        Path unsafe;
        try {
            Path real = parent.toRealPath();
            unsafe = firstReplaceable(real);
            if (unsafe == null) {
                return new PrivateFolder(Files.createTempDirectory(
                        real,
                        "jlnet",
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))));
            }
        } catch (IOException e) {
            throw new FolderException("cannot unpack native code under " + parent + " (" + e + ")", e);
        }
        throw new FolderException(
                "will not unpack native code under " + parent + ": other users can replace files in " + unsafe, null);
    }

    /** Whoever may write a file, or owns or may rename a folder on the way to it, can swap it for one of their own. */
    static @Nullable Path firstReplaceable(Path real) throws IOException {
        int user = ownerOf(Path.of("/proc/self"));
        // In a user namespace the real root has another number.
        int root = ownerOf(Path.of("/"));
        for (Path at = real; at != null; at = at.getParent()) {
            int mode = (Integer) Files.getAttribute(at, "unix:mode");
            int owner = ownerOf(at);
            boolean open = (mode & WRITABLE_BY_OTHERS) != 0 && ((mode & STICKY) == 0 || !Files.isDirectory(at));
            if (open || (owner != 0 && owner != root && owner != user)) {
                return at;
            }
        }
        return null;
    }

    private static int ownerOf(Path file) throws IOException {
        return (Integer) Files.getAttribute(file, "unix:uid");
    }

    public Path path() {
        return path;
    }

    /** A leftover in the temporary folder is no reason to do without RDMA, so this never fails. */
    @Override
    public void close() {
        File[] files = path.toFile().listFiles();
        for (File file : files == null ? new File[0] : files) {
            file.delete();
        }
        path.toFile().delete();
    }
}
