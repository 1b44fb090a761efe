package io.jlnet.internal.ops.control;

import static java.util.Objects.requireNonNull;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Set;

/** Where a control socket and the files beside it go, such that no other user can use or replace them. */
public final class SocketFiles {
    /** Java's limit. Linux allows one byte more. */
    private static final int MAX_PATH_BYTES = 106;

    /** The runtime folder of the packaged systemd service. */
    private static final Path SERVICE_FOLDER = Path.of("/run/jlnet-service");

    /** As many as Linux follows. */
    private static final int MAX_SYMLINKS = 40;

    private static final int STICKY = 01000;
    private static final int GROUP_WRITE = 0020;
    private static final int OTHERS_WRITE = 0002;

    private SocketFiles() {}

    /** Returns the socket that {@code JLNET_SOCKET} names, or else the default of this network namespace. */
    public static Path defaultSocket() throws IOException {
        String named = System.getenv("JLNET_SOCKET");
        if (named != null && !named.isEmpty()) {
            return Path.of(named).toAbsolutePath();
        }
        // Namespaces share /run, but each needs a node of its own, as each has its own interfaces.
        Object namespace = Files.getAttribute(Path.of("/proc/self/ns/net"), "unix:ino");
        String name = "net-".concat(namespace.toString()).concat(".sock");
        Path service = SERVICE_FOLDER.resolve(name);
        return isDefault(service) ? service : defaultFolder().resolve(name);
    }

    /** The service's socket is the default of the service's user, and of root while it is there. */
    private static boolean isDefault(Path service) throws IOException {
        int user = user();
        return user == 0
                ? Files.exists(service) && isSocket(service)
                : Files.exists(SERVICE_FOLDER) && attribute(SERVICE_FOLDER, "uid") == user;
    }

    /** Returns the folders that {@link #defaultFolder} gives in this user's usual environments. */
    static List<Path> usualFolders() throws IOException {
        String user = Integer.toUnsignedString(user());
        return List.of(defaultFolder(), Path.of("/run/user", user, "jlnet"), Path.of("/tmp/jlnet-".concat(user)));
    }

    static Path defaultFolder() throws IOException {
        int user = user();
        if (user == 0 && Files.isWritable(Path.of("/run"))) {
            return Path.of("/run/jlnet");
        }
        String runtime = System.getenv("XDG_RUNTIME_DIR");
        if (runtime != null
                && runtime.startsWith("/")
                && Files.isDirectory(Path.of(runtime))
                && attribute(Path.of(runtime), "uid") == user) {
            return Path.of(runtime, "jlnet");
        }
        return Path.of("/tmp/jlnet-".concat(Integer.toUnsignedString(user)));
    }

    static int user() throws IOException {
        return (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    }

    static int attribute(Path file, String name) throws IOException {
        return (Integer) Files.getAttribute(file, "unix:".concat(name), LinkOption.NOFOLLOW_LINKS);
    }

    static boolean isSocket(Path file) throws IOException {
        return (attribute(file, "mode") & 0170000) == 0140000;
    }

    static void requireShortEnough(Path socket) throws LnetException {
        if (socket.toString().getBytes(StandardCharsets.UTF_8).length > MAX_PATH_BYTES) {
            throw new LnetException(
                    Reason.BAD_ARGUMENT, "a socket's path has at most " + MAX_PATH_BYTES + " bytes, unlike " + socket);
        }
    }

    /** Makes a socket's folder if it is missing, and refuses one that another user controls. */
    public static void prepareFolder(Path socket) throws IOException {
        requireShortEnough(socket);
        Path folder = socket.toAbsolutePath().getParent();
        if (folder == null) {
            throw new LnetException(Reason.BAD_ARGUMENT, socket + " cannot be a socket");
        }
        try {
            if (!Files.isDirectory(folder)) {
                requireTrusted(folder, MAX_SYMLINKS);
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
        } catch (AccessDeniedException e) {
            throw new LnetException(Reason.NOT_ALLOWED, "no permission to make the folder " + folder, e);
        } catch (FileAlreadyExistsException e) {
            throw new LnetException(Reason.BAD_ARGUMENT, e.getFile() + " is not a folder", e);
        }
        requireTrusted(folder, MAX_SYMLINKS);
        if (!Files.isWritable(folder)) {
            throw new LnetException(Reason.NOT_ALLOWED, "no permission to make a socket in " + folder);
        }
    }

    /** Checks the owner and mode of each existing component of a path, and of each symbolic link's target. */
    private static void requireTrusted(Path folder, int linksLeft) throws IOException {
        // In a user namespace the real root has another number.
        int root = attribute(Path.of("/"), "uid");
        for (Path step = folder; step != null; step = step.getParent()) {
            if (!Files.exists(step, LinkOption.NOFOLLOW_LINKS)) {
                continue;
            }
            int owner = attribute(step, "uid");
            int mode = attribute(step, "mode");
            // A group with its owner's number is that user's private one.
            int foreignWrite = attribute(step, "gid") == owner ? OTHERS_WRITE : OTHERS_WRITE | GROUP_WRITE;
            boolean open = (mode & foreignWrite) != 0 && (mode & STICKY) == 0 && !Files.isSymbolicLink(step);
            if (open || (owner != 0 && owner != root && owner != user())) {
                throw new LnetException(
                        Reason.NOT_ALLOWED,
                        "another user could replace the control socket: " + step
                                + (open ? " is writable by others" : " belongs to uid " + owner));
            }
            if (Files.isSymbolicLink(step)) {
                if (linksLeft == 0) {
                    throw new LnetException(Reason.BAD_ARGUMENT, step + " leads through too many links");
                }
                requireTrusted(step.resolveSibling(Files.readSymbolicLink(step)), linksLeft - 1);
            }
        }
    }

    /**
     * Refuses a node that another user may have substituted for this user's. Root may use other users' nodes, but not
     * at a path that anybody could have created first.
     */
    static void requireExpected(Path socket, UserPrincipal server) throws IOException {
        if (server.equals(principal(0)) || server.equals(Files.getOwner(Path.of("/proc/self")))) {
            return;
        }
        Path folder = requireNonNull(socket.toAbsolutePath().getParent());
        boolean shared = (attribute(folder.toRealPath(), "mode") & OTHERS_WRITE) != 0;
        if (user() != 0 || shared || folder.equals(defaultFolder())) {
            throw new LnetException(
                    Reason.NOT_ALLOWED,
                    "what listens at " + socket + " is run by another user, " + server.getName()
                            + "; if that is the node you mean, run the command as that user");
        }
    }

    static UserPrincipal principal(int uid) throws IOException {
        return FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(Integer.toString(uid));
    }

    /** Opens, or makes, this user's own file whose name is the socket's with a suffix. */
    public static FileChannel openBeside(Path socket, String suffix) throws IOException {
        Path file = Path.of(socket + suffix);
        FileChannel channel = FileChannel.open(
                file,
                Set.of(
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        LinkOption.NOFOLLOW_LINKS),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            requireOwn(file);
            // Another user can give one of this user's files a second name, and so have it overwritten.
            if (attribute(file, "nlink") > 1) {
                throw new LnetException(Reason.NOT_ALLOWED, file + " is a hard link to another file");
            }
            return channel;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static void requireOwn(Path file) throws IOException {
        if (attribute(file, "uid") != user()) {
            throw new LnetException(Reason.NOT_ALLOWED, file + " belongs to another user");
        }
    }
}
