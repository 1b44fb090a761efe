package io.jlnet.internal.driver;

import io.jlnet.internal.cause.Finding;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.io.UncheckedIOException;

/** Why something failed, with details for a person. One fault may fail many operations. */
public record Fault(Reason reason, String detail, Diagnosis diagnosis) {
    public Fault(Reason reason, String detail) {
        this(reason, detail, Diagnosis.of(reason));
    }

    public static Fault of(Finding finding) {
        return new Fault(finding.reason(), finding.descr(), finding.diagnosis());
    }

    public static Fault of(LnetException failure) {
        return new Fault(failure.reason(), String.valueOf(failure.getMessage()), failure.diagnosis());
    }

    public static Fault notAllowed(Nid peer) {
        return new Fault(Reason.NOT_ALLOWED, peer + " is not on this node's allow-list");
    }

    /** A message has an IPv6 NID, which its connection's wire format cannot carry. */
    public static Fault ofLargeNid(String detail) {
        String fix = "give both ends IPv4 NIDs, or route only over tcp connections on IPv6";
        return new Fault(Reason.NO_ROUTE, detail, Diagnosis.of(Reason.NO_ROUTE.code(), "", fix));
    }

    /** The caller's memory became invalid during a copy, as a mapping does when its file is truncated. */
    public static Fault ofMemory(RuntimeException thrown) {
        Object why = thrown instanceof UncheckedIOException ? thrown.getMessage() : thrown;
        return new Fault(Reason.BAD_BUFFER, "the buffer cannot be used: " + why);
    }

    public LnetException toException(Stage stage, Nid peer) {
        return new LnetException(reason, stage, peer, detail, diagnosis);
    }
}
