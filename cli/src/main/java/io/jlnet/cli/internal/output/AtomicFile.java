package io.jlnet.cli.internal.output;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.SplittableRandom;

/** Replaces a file atomically: it has either the old content or the new. */
public final class AtomicFile {
    private AtomicFile() {}

    /** Follows a link, and keeps the owner and the permissions. A device or a pipe is simply written to. */
    public static void write(Path file, String text) throws LnetException {
        try {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                Files.writeString(file, text);
            } else {
                replace(Files.exists(file) ? file.toRealPath() : file.toAbsolutePath(), text);
            }
        } catch (IOException e) {
            String why = e instanceof NoSuchFileException
                    ? "its folder does not exist"
                    : e instanceof AccessDeniedException ? "permission is denied" : e.getMessage();
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot write " + file + ": " + why, e);
        }
    }

    private static void replace(Path file, String text) throws IOException {
        boolean exists = Files.exists(file);
        if (exists && !Files.isWritable(file)) {
            throw new AccessDeniedException(file.toString());
        }
        Path temporary = Files.createFile(
                file.resolveSibling(".jlnetctl-" + Long.toHexString(new SplittableRandom().nextLong())));
        try {
            if (exists) {
                PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
                PosixFileAttributeView fresh = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
                fresh.setOwner(old.owner());
                fresh.setGroup(old.group());
                fresh.setPermissions(old.permissions());
            }
            Files.writeString(temporary, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }
}
