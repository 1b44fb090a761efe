package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.lnet.Diagnosis;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Ends a doctor's report with the findings and a summary. The worst error also gives the exit status. */
final class FindingsSummary {
    private FindingsSummary() {}

    /** Adds to a result. The findings come worst first. */
    static Reply of(Map<String, Object> result, List<Finding> findings, String subject, List<String> warnings) {
        result.put("findings", findings.stream().map(FindingsSummary::describe).toList());
        result.put("summary", count(findings) + " for " + subject);
        List<Problem> errors = findings.stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .limit(1)
                .map(worst -> new Problem(
                        -worst.reason().errno(),
                        worst.descr(),
                        Diagnosis.of(
                                worst.diagnosis().cause(), "", worst.diagnosis().fix())))
                .toList();
        return Reply.of(result).withWarnings(warnings).withErrors(errors);
    }

    private static String count(List<Finding> findings) {
        StringJoiner counts = new StringJoiner(", ").setEmptyValue("no findings");
        for (Severity severity : Severity.values()) {
            long count = findings.stream()
                    .filter(each -> each.severity() == severity)
                    .count();
            if (count > 0) {
                counts.add(count + " " + Tree.word(severity) + (count == 1 ? "" : "s"));
            }
        }
        return counts.toString();
    }

    private static Map<String, Object> describe(Finding finding) {
        Map<String, Object> tree = Tree.of("severity", Tree.word(finding.severity()));
        tree.putAll(Problem.of(finding).toTree());
        return tree;
    }
}
