package io.jlnet.internal.runtime.log;

/** Escapes control characters, so that a peer's text can neither forge a log line nor control a terminal. */
public final class Escaping {
    private static final int MAX_LENGTH = 2000;
    private static final int MAX_CAUSES = 8;

    private Escaping() {}

    static String of(String text) {
        StringBuilder line = new StringBuilder();
        text.codePoints().limit(MAX_LENGTH).forEach(each -> {
            switch (Character.getType(each)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> appendEscape(line, each);
                default -> line.appendCodePoint(each);
            }
        });
        return text.codePointCount(0, text.length()) > MAX_LENGTH ? line + "..." : line.toString();
    }

    /** Escapes every character that is not printable ASCII. */
    public static String toAscii(String text) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            appendAscii(line, text.charAt(i));
        }
        return line.toString();
    }

    /** Appends a character, escaped unless it is printable ASCII. */
    public static void appendAscii(StringBuilder out, char c) {
        if (c < ' ' || c > '~') {
            appendEscape(out, c);
        } else {
            out.append(c);
        }
    }

    private static void appendEscape(StringBuilder out, int codePoint) {
        String hex = Integer.toHexString(codePoint);
        out.append("\\u").append("0".repeat(Math.max(0, 4 - hex.length()))).append(hex);
    }

    /** Returns it as it is, unless its message or a cause's needs escaping; then a copy with the same stacks. */
    public static Throwable of(Throwable thrown) {
        return of(thrown, MAX_CAUSES);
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
        for (Throwable suppressed : causesLeft == MAX_CAUSES ? thrown.getSuppressed() : new Throwable[0]) {
            copy.addSuppressed(of(suppressed, causesLeft - 1));
        }
        return copy;
    }
}
