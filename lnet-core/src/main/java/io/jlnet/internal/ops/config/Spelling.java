package io.jlnet.internal.ops.config;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the word that was probably meant. */
public final class Spelling {
    private static final int MAX_WORD_LENGTH = 64;

    private Spelling() {}

    /** Returns null if more than half of the word would have to change. */
    static @Nullable String nearest(String word, Collection<String> known) {
        if (word.length() > MAX_WORD_LENGTH) {
            return null;
        }
        String nearest = null;
        int least = Integer.MAX_VALUE;
        for (String candidate : known) {
            int edits = edits(word.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (edits < least && edits <= (Math.max(word.length(), candidate.length()) + 1) / 2) {
                nearest = candidate;
                least = edits;
            }
        }
        return nearest;
    }

    /** Returns whether two words in lower case differ in at most two letters. */
    public static boolean isTypoOf(String word, String meant) {
        return word.length() <= MAX_WORD_LENGTH && edits(word, meant) <= 2;
    }

    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[to.length()];
    }
}
