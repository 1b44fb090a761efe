package io.jlnet.cli.internal.top;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.StringJoiner;

/**
 * The terminal's alternate screen, for as long as this is open or the process lives. Nothing else of the terminal is
 * changed, so even a kill leaves it usable.
 */
final class Screen implements AutoCloseable {
    private static final String CSI = "\u001b[";
    private static final Size DEFAULT_SIZE = new Size(24, 80);

    record Size(int rows, int columns) {}

    private final PrintWriter out;
    private final Thread onSignal = new Thread(this::leave, "jlnet-top");
    private boolean left;

    Screen(PrintWriter out) {
        this.out = out;
        Runtime.getRuntime().addShutdownHook(onSignal);
        write(CSI + "?1049h");
    }

    /** Asks anew each time, since Java gets no resize signal. */
    static Size size() throws InterruptedException {
        try {
            // stty queries its standard input. After su, the terminal can be inherited but not reopened.
            Process stty = new ProcessBuilder("sh", "-c", "exec stty size <&1 >&2")
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try (InputStream answer = stty.getErrorStream()) {
                String text = new String(answer.readAllBytes(), StandardCharsets.US_ASCII).strip();
                if (stty.waitFor() == 0 && text.matches("[1-9][0-9]{0,4} [1-9][0-9]{0,4}")) {
                    String[] numbers = text.split(" ", -1);
                    return new Size(Integer.parseInt(numbers[0]), Integer.parseInt(numbers[1]));
                }
            }
            return DEFAULT_SIZE;
        } catch (IOException e) {
            return DEFAULT_SIZE;
        }
    }

    /** Writes over the last frame, which does not flicker as clearing it would. */
    void draw(List<String> lines, int columns) {
        StringJoiner text = new StringJoiner("\n", CSI + "H", CSI + "J");
        // Erasing from the last column would take its character too.
        lines.forEach(line -> text.add(line.substring(0, Math.min(line.length(), columns - 1)) + CSI + "K"));
        write(text.toString());
    }

    private synchronized void write(String text) {
        if (!left) {
            out.print(text);
            out.flush();
        }
    }

    private synchronized void leave() {
        write(CSI + "?1049l");
        left = true;
    }

    @Override
    public void close() {
        leave();
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException e) {
            // The process is ending on a signal.
        }
    }
}
