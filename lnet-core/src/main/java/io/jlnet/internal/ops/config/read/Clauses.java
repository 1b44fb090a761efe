package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits the values of {@code ip2nets} and {@code routes}. */
final class Clauses {
    private Clauses() {}

    /** A clause ends at a semicolon, and so does a comment: the end of a continued line does not end it. */
    static List<String> of(Value value, Pattern likeAClause, Warnings warnings) {
        List<String> clauses = new ArrayList<>();
        for (String part : value.text().split("[;\n]", -1)) {
            int comment = part.indexOf('#');
            if (comment >= 0 && likeAClause.matcher(part.substring(comment)).find()) {
                warnings.add(
                        value.location(),
                        "a comment in " + value.key() + " runs to the next ';', and hides what looks like a rule: '"
                                + part.substring(comment).strip().replaceAll("\\s+", " ") + "'");
            }
            String clause = (comment < 0 ? part : part.substring(0, comment)).strip();
            if (!clause.isEmpty()) {
                clauses.add(clause);
            }
        }
        return clauses;
    }
}
