package io.jlnet.cli.internal.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds out whether output may be redrawn. {@link System#console} speaks of two streams at once, or of none. */
public final class Terminal {
    private Terminal() {}

    /** Returns whether a file descriptor leads to a terminal that takes ANSI controls. */
    public static boolean isOn(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"))
                    && !"dumb".equals(System.getenv("TERM"));
        } catch (IOException e) {
            return false;
        }
    }
}
