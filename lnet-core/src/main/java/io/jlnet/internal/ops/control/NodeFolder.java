package io.jlnet.internal.ops.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The folder with an entry for each of this user's nodes: its private control socket, or a link to its named one. */
public final class NodeFolder {
    private static final Pattern NAME = Pattern.compile("node-([0-9]{1,9})-[0-9a-f]+");
    private static final Set<Path> SWEPT = new HashSet<>();

    /** A node's file, and the process that made it. */
    public record Entry(Path file, long pid) {
        public Path socket() throws IOException {
            return Files.isSymbolicLink(file) ? Files.readSymbolicLink(file) : file;
        }

        /** For an entry where its node does not answer. A new one of a live process may be about to listen. */
        public void removeIfStale() throws IOException {
            Instant made =
                    Files.getLastModifiedTime(file, LinkOption.NOFOLLOW_LINKS).toInstant();
            if (!isAlive() || made.isBefore(Instant.now().minusSeconds(60))) {
                Files.deleteIfExists(file);
            }
        }

        private boolean isLinkTo(Path socket) {
            try {
                return Files.readSymbolicLink(file).equals(socket);
            } catch (IOException noLink) {
                return false;
            }
        }

        private boolean isAlive() {
            return Files.exists(Path.of("/proc", Long.toString(pid)));
        }
    }

    private NodeFolder() {}

    private static @Nullable Path named() {
        String named = System.getProperty("jlnet.nodes", System.getenv("JLNET_NODES"));
        return named == null || named.isEmpty() ? null : Path.of(named).toAbsolutePath();
    }

    /** Returns an unused name. A process's first call removes what killed processes have left. */
    static Path newEntry() throws IOException {
        Path named = named();
        Path folder = named != null ? named : SocketFiles.defaultFolder();
        long pid = Long.parseLong(Files.readSymbolicLink(Path.of("/proc/self")).toString());
        // Containers that share the folder may have the same pid. Not +, whose first use takes milliseconds.
        Path file = folder.resolve(String.join(
                "",
                "node-",
                Long.toString(pid),
                "-",
                Integer.toHexString(ThreadLocalRandom.current().nextInt())));
        SocketFiles.prepareFolder(file);
        synchronized (SWEPT) {
            if (SWEPT.add(folder)) {
                for (Entry entry : entriesIn(folder)) {
                    if (entry.pid == pid || !entry.isAlive()) {
                        removeIfDead(entry.file);
                    }
                }
            }
        }
        return file;
    }

    /** Enters a socket that the caller has just bound, in place of the entries of its earlier nodes. */
    static Path link(Path socket) throws IOException {
        Path file = newEntry();
        for (Entry earlier : entriesIn(requireNonNull(file.getParent()))) {
            if (earlier.isLinkTo(socket)) {
                Files.deleteIfExists(earlier.file);
            }
        }
        return Files.createSymbolicLink(file, socket);
    }

    /** The pid alone proves nothing, since it may be of another pid namespace. */
    private static void removeIfDead(Path file) {
        try (SocketChannel live = ControlClient.connect(file)) {
            if (live == null) {
                Files.deleteIfExists(file);
            }
        } catch (IOException notOurs) {
            // It does no harm where it is.
        }
    }

    /** Looks in every folder that a node may have chosen, since its environment may differ from this process's. */
    public static List<Entry> entries() throws IOException {
        Path named = named();
        Set<Path> folders = new LinkedHashSet<>();
        for (Path folder : named != null ? List.of(named) : SocketFiles.usualFolders()) {
            if (Files.isDirectory(folder) && SocketFiles.attribute(folder.toRealPath(), "uid") == SocketFiles.user()) {
                folders.add(folder.toRealPath());
            }
        }
        List<Entry> entries = new ArrayList<>();
        for (Path folder : folders) {
            entries.addAll(entriesIn(folder));
        }
        return entries;
    }

    private static List<Entry> entriesIn(Path folder) throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Matcher name = NAME.matcher(file.getFileName().toString());
                if (name.matches()) {
                    entries.add(new Entry(file, Long.parseLong(name.group(1))));
                }
            }
        }
        return entries;
    }
}
