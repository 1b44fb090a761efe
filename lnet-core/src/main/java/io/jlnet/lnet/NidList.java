package io.jlnet.lnet;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A set of NIDs in LNet's list syntax: items such as {@code 10.0.[1,4-7].*@tcp}, {@code [0-62/2]@gni},
 * {@code 10.1.0.0/16@o2ib} or {@code *@tcp1}, with spaces or commas between them. {@code *} alone is every NID.
 * Immutable.
 */
public final class NidList {
    private static final int MAX_REPEATS = 16;

    private final String text;
    private final List<NidPattern> items;

    private NidList(String text, boolean resolveNames) {
        List<String> words = split(text);
        if (words.isEmpty()) {
            throw new IllegalArgumentException("the list of NIDs is empty");
        }
        this.text = String.join(" ", words);
        this.items =
                words.stream().map(word -> NidPattern.parse(word, resolveNames)).toList();
    }

    /**
     * Reads a list. An item with a port, such as {@code 10.0.0.[1-3]:9001@tcp}, matches only that port, and one without
     * every process at its addresses. Looks up a host name only if it has a port, as {@link Nid#parse} does.
     *
     * @throws IllegalArgumentException saying which item is wrong, and why
     */
    public static NidList parse(String text) {
        return new NidList(text, false);
    }

    /** As {@link #parse}, but also takes host names for addresses, and may block to look them up. */
    public static NidList resolve(String text) {
        return new NidList(text, true);
    }

    private static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inBrackets = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            inBrackets = c == '[' || (inBrackets && c != ']');
            if (inBrackets || (c != ',' && !Character.isWhitespace(c))) {
                word.append(c);
            } else {
                words.add(word.toString());
                word.setLength(0);
            }
        }
        words.add(word.toString());
        words.removeIf(String::isEmpty);
        return words;
    }

    /** Returns whether any item matches a NID. */
    public boolean contains(Nid nid) {
        for (NidPattern item : items) {
            if (item.matches(nid)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns the NIDs in the order written, each once. The limit and the text's length bound the work.
     *
     * @throws IllegalArgumentException if there are more than {@code limit}, or the ranges name many times as many
     */
    public List<Nid> expand(int limit) {
        Set<Nid> nids = new LinkedHashSet<>();
        long[] repeatsLeft = {(long) MAX_REPEATS * limit + text.length()};
        for (NidPattern item : items) {
            if (!item.visit(nid -> nids.add(nid) ? nids.size() <= limit : --repeatsLeft[0] >= 0)) {
                throw new IllegalArgumentException("'" + text + "' "
                        + (repeatsLeft[0] < 0
                                ? "repeats its NIDs too often"
                                : "stands for more than " + limit + " NIDs"));
            }
        }
        return List.copyOf(nids);
    }

    /** Returns the items as they were written, with a space between them. */
    @Override
    public String toString() {
        return text;
    }
}
