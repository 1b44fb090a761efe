package io.jlnet.internal.cause;

import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.Reason;
import java.util.Locale;

/**
 * The catalogue of cause codes, beside those of {@link Reason}: one enum for each area. Codes never change, and each
 * has a section in the troubleshooting manual.
 */
public sealed interface Cause permits PeerCause, KernelSetupCause, HostCause, KernelStateCause {
    String name();

    /** Returns the coarse reason, which gives the errno. */
    Reason reason();

    default String code() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns a finding with this cause and the severity {@code ERROR}. */
    default Finding broken(String descr, String evidence, String fix) {
        return new Finding(Finding.Severity.ERROR, reason(), descr, Diagnosis.of(code(), evidence, fix));
    }
}
