package io.jlnet.o2ib.internal.link;

import java.util.HashSet;
import java.util.Set;

/** Caps an interface's handshakes in progress, each way by itself so that requests cannot starve dials. */
final class Handshakes {
    private static final int MOST_DIALS = 256;
    /** Higher, since a kernel that is turned down fails its messages, where a dial of ours only waits. */
    private static final int MOST_ACCEPTANCES = 4096;

    private final Set<Dial> dials = new HashSet<>();
    private final Set<Acceptance> acceptances = new HashSet<>();

    boolean tryBegin(Dial dial) {
        return dials.size() < MOST_DIALS && dials.add(dial);
    }

    boolean canAccept() {
        return acceptances.size() < MOST_ACCEPTANCES;
    }

    void begin(Acceptance acceptance) {
        acceptances.add(acceptance);
    }

    void end(Dial dial) {
        dials.remove(dial);
    }

    void end(Acceptance acceptance) {
        acceptances.remove(acceptance);
    }
}
