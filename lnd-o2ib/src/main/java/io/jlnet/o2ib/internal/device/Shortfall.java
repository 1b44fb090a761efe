package io.jlnet.o2ib.internal.device;

import io.jlnet.o2ib.internal.verbs.QueuePair.Capacity;
import io.jlnet.o2ib.internal.verbs.VerbsException;

/** Describes a queue pair that the device created only with less than the wanted capacity. */
final class Shortfall {
    private Shortfall() {}

    static String describe(Capacity wanted, Capacity made, VerbsException refusal) {
        String hint = refusal.errno() == VerbsException.ENOMEM
                ? "; the locked-memory limit may be used up by something else in this process"
                : "";
        return made.sends() + " of " + wanted.sends() + " sends, "
                + made.receives() + " of " + wanted.receives() + " receives, "
                + made.sges() + " of " + wanted.sges() + " scatter-gather entries and "
                + made.inlineBytes() + " of " + wanted.inlineBytes() + " inline bytes ("
                + refusal.getMessage() + hint + ")";
    }
}
