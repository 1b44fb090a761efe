package io.jlnet.internal.host.checks;

import java.util.List;

/** Formats values for a finding's evidence. */
public final class EvidenceText {
    private static final int MAX_LISTED = 16;

    private EvidenceText() {}

    /** Lists the first few, and counts the rest. */
    public static String list(List<String> items) {
        int more = items.size() - MAX_LISTED;
        return more > 0
                ? String.join(", ", items.subList(0, MAX_LISTED)) + " and " + more + " more"
                : String.join(", ", items);
    }

    static String orUnknown(String fact) {
        return fact.isEmpty() ? "unknown" : fact;
    }
}
