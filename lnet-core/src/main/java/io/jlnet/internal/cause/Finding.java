package io.jlnet.internal.cause;

import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;

/** One thing that is wrong, as the doctor lists it and as an operation fails with it. */
public record Finding(Severity severity, Reason reason, String descr, Diagnosis diagnosis) {
    /** Worst first. */
    public enum Severity {
        /** It does not work. */
        ERROR,
        /** It works, but not fully or not for every peer. */
        WARNING,
        /** Nothing that was asked for is affected. */
        NOTE
    }

    public static Finding of(LnetException failure) {
        return new Finding(Severity.ERROR, failure.reason(), String.valueOf(failure.getMessage()), failure.diagnosis());
    }

    /**
     * Returns a failure with a fix of its own. A reason's default fix is written for a failed send, and may not apply.
     */
    public static LnetException refusal(Reason reason, String descr, String fix) {
        return new LnetException(reason, descr, Diagnosis.of(reason.code(), "", fix), null);
    }

    public Finding as(Severity other) {
        return new Finding(other, reason, descr, diagnosis);
    }

    public Finding atMost(Severity worst) {
        return severity.compareTo(worst) < 0 ? as(worst) : this;
    }

    /** Returns this with a context in front of its description. */
    public Finding withContext(String context) {
        return new Finding(severity, reason, context + ": " + descr, diagnosis);
    }

    public LnetException toException() {
        return new LnetException(reason, descr, diagnosis, null);
    }

    /** Returns all of it as one line, for a log or a single field. */
    public String toLine() {
        return descr + " (" + diagnosis + ")";
    }
}
