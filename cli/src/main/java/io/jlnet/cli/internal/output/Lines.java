package io.jlnet.cli.internal.output;

import java.util.HexFormat;

/** Keeps text that came from a user or a peer on its line, and out of the terminal's controls. */
public final class Lines {
    private Lines() {}

    public static String printable(String text) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~') {
                line.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                line.append(c);
            }
        }
        return line.toString();
    }
}
