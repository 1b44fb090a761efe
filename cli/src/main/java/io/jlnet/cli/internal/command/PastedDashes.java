package io.jlnet.cli.internal.command;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds an option whose hyphens a word processor or a web page has turned into a dash. */
final class PastedDashes {
    /** Unicode's hyphens, dashes and minus; or the three bytes of one, as Java reads them in an ASCII locale. */
    private static final String DASH = "[\\u2010-\\u2015\\u2212]|\\uFFFD{3}";

    private PastedDashes() {}

    /** Returns what to tell the user, or null if there is no such option. */
    static @Nullable String find(List<String> words) {
        for (String word : words) {
            String name = word.split("=", 2)[0];
            if (isAscii(name)) {
                continue;
            }
            String plain = name.replaceAll(DASH, "-");
            if (plain.matches("-+[a-z][a-z0-9_-]*")) {
                String bare = plain.replaceFirst("-+", "");
                String hyphens = bare.length() == 1 ? "-" : "--";
                return "'" + word + "' has a typographic dash, as pasted text often does; it stands for '"
                        + (name.endsWith(bare) ? hyphens : "-") + "', so type " + hyphens + bare;
            }
        }
        return null;
    }

    private static boolean isAscii(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (word.charAt(i) > 127) {
                return false;
            }
        }
        return true;
    }
}
