package io.jlnet.cli.internal.selftest;

import io.jlnet.cli.internal.output.Printer;
import io.jlnet.cli.internal.output.Terminal;
import io.jlnet.internal.runtime.log.Escaping;
import java.util.Map;

/** One line on the standard error that is written over and over, if that is a terminal. */
final class ProgressLine {
    private static final String ERASE = "\r\u001b[K";

    private final Printer printer;
    private final boolean wanted;
    private boolean shown;

    ProgressLine(Printer printer) {
        this.printer = printer;
        this.wanted = !printer.json() && Terminal.canRedraw(2);
    }

    boolean isWanted() {
        return wanted;
    }

    void show(Map<?, ?> progress) {
        if (wanted) {
            shown = true;
            write(ERASE + Escaping.toAscii(new Summary(progress).asProgress()));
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
