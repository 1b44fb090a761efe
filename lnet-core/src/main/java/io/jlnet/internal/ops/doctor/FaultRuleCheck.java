package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;

/** Warns of active fault rules: one left over from a test looks like a bad network. */
final class FaultRuleCheck {
    private FaultRuleCheck() {}

    static Finding active(String rules) {
        return HostCause.FAULT_RULES_ACTIVE
                .broken(
                        "the node has fault rules, which drop or delay messages on purpose",
                        rules,
                        "'jlnetctl fault drop del --all' and 'jlnetctl fault delay del --all' remove them")
                .as(Finding.Severity.WARNING);
    }
}
