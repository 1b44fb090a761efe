package io.jlnet.internal.runtime.log;

import java.util.Locale;

/** Keeps what a peer has sent from forging a line of the log, or steering the terminal that shows it. */
public final class Escaping {
    private static final int LONGEST = 2000;
    private static final int MOST_CAUSES = 8;

    private Escaping() {}

    static String of(String text) {
        StringBuilder line = new StringBuilder();
        text.codePoints().limit(LONGEST).forEach(each -> {
            switch (Character.getType(each)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> line.append(String.format(Locale.ROOT, "\\u%04x", each));
                default -> line.appendCodePoint(each);
            }
        });
        return text.codePointCount(0, text.length()) > LONGEST ? line + "..." : line.toString();
    }

    /** Returns it as it is, unless its message or a cause's needs escaping; then a copy with the same stacks. */
    public static Throwable of(Throwable thrown) {
        return of(thrown, MOST_CAUSES);
    }

    private static Throwable of(Throwable thrown, int causesLeft) {
        Throwable cause = thrown.getCause();
        Throwable safeCause = cause == null || causesLeft == 0 ? null : of(cause, causesLeft - 1);
        String text = thrown.toString();
        if (safeCause == cause && thrown.getSuppressed().length == 0 && of(text).equals(text)) {
            return thrown;
        }
        Throwable copy = new Throwable(of(text), safeCause);
        copy.setStackTrace(thrown.getStackTrace());
        for (Throwable suppressed : causesLeft == MOST_CAUSES ? thrown.getSuppressed() : new Throwable[0]) {
            copy.addSuppressed(of(suppressed, causesLeft - 1));
        }
        return copy;
    }
}
