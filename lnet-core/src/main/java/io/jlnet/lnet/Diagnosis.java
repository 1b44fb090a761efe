package io.jlnet.lnet;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The cause of a failure, the evidence for it, and how to fix it. */
public final class Diagnosis implements Serializable {
    private static final long serialVersionUID = 1;

    /** The stable code. */
    private final String cause;
    /** What was seen. */
    private final String evidence;
    /** What to do. */
    private final String fix;

    private Diagnosis(String cause, String evidence, String fix) {
        this.cause = requireNonNull(cause);
        this.evidence = requireNonNull(evidence);
        this.fix = requireNonNull(fix);
    }

    /** Returns a diagnosis. Its evidence and its fix may be empty. */
    public static Diagnosis of(String cause, String evidence, String fix) {
        return new Diagnosis(cause, evidence, fix);
    }

    /** Returns what can be said of a failure from its reason alone. */
    public static Diagnosis of(Reason reason) {
        return new Diagnosis(reason.code(), "", UsualFixes.of(reason));
    }

    /**
     * Returns a stable code from the troubleshooting manual, such as {@code no-carrier}. It is {@link Reason#code()}
     * where nothing finer is known. Later releases add codes.
     */
    public String cause() {
        return cause;
    }

    /** Returns what was seen or ruled out, for a person; empty if the failure's message says it all. */
    public String evidence() {
        return evidence;
    }

    /** Returns what to do, for a person; empty if nothing is obvious. jlnet never runs the commands in it. */
    public String fix() {
        return fix;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Diagnosis that
                && cause.equals(that.cause)
                && evidence.equals(that.evidence)
                && fix.equals(that.fix);
    }

    @Override
    public int hashCode() {
        return Objects.hash(cause, evidence, fix);
    }

    @Override
    public String toString() {
        return cause + (evidence.isEmpty() ? "" : "; evidence: " + evidence) + (fix.isEmpty() ? "" : "; fix: " + fix);
    }
}
