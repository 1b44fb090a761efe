package io.jlnet.cli.internal.selftest;

import io.jlnet.cli.internal.output.Lines;
import io.jlnet.cli.internal.output.Printer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** One line on the standard error that is written over and over, if that is a terminal. */
final class ProgressLine {
    private static final String ERASE = "\r\u001b[K";

    private final Printer printer;
    private final boolean wanted;
    private boolean shown;

    ProgressLine(Printer printer) {
        this.printer = printer;
        this.wanted = !printer.json() && isTerminal();
    }

    /** {@link System#console} speaks of the other two streams, and in later JDKs not even of them. */
    private static boolean isTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"))
                    && !"dumb".equals(System.getenv("TERM"));
        } catch (IOException e) {
            return false;
        }
    }

    void show(Map<?, ?> progress) {
        if (wanted) {
            shown = true;
            write(ERASE + Lines.printable(new Summary(progress).asProgress()));
        }
    }

    void clear() {
        if (shown) {
            shown = false;
            write(ERASE);
        }
    }

    private void write(String text) {
        printer.err().print(text);
        printer.err().flush();
    }
}
