package io.jlnet.cli.internal.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds out what a file descriptor leads to. {@link System#console} cannot test one stream alone. */
public final class Terminal {
    private Terminal() {}

    public static boolean isOn(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString()
                    .matches("/dev/(pts/|tty|console).*");
        } catch (IOException e) {
            return false;
        }
    }

    /** Returns whether it leads to a terminal that takes ANSI controls. */
    public static boolean canRedraw(int descriptor) {
        return isOn(descriptor) && !"dumb".equals(System.getenv("TERM"));
    }
}
