package io.jlnet.socket.internal.handshake;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The handshakes in progress at one listener, oldest first, and how many each address has. */
final class Handshakes {
    /** One address's part. */
    static final class Share {
        private final InetAddress address;
        private int count;

        private Share(InetAddress address) {
            this.address = address;
        }
    }

    private final LinkedQueue<Acceptance> acceptances = new LinkedQueue<>();
    private final Map<InetAddress, Share> shares = new HashMap<>();

    Share add(Acceptance acceptance, InetAddress from) {
        Share share = shares.computeIfAbsent(from, Share::new);
        share.count++;
        acceptances.add(acceptance);
        return share;
    }

    void remove(Acceptance acceptance) {
        if (acceptances.remove(acceptance) && --acceptance.share.count == 0) {
            shares.remove(acceptance.share.address);
        }
    }

    int size() {
        return acceptances.size();
    }

    /** Returns the oldest of the address that has the most. A good peer dials one at a time, and is soon done. */
    Acceptance leastDeserving() {
        Acceptance chosen = requireNonNull(acceptances.peek());
        for (Acceptance each = chosen; each != null; each = each.next()) {
            if (each.share.count > chosen.share.count) {
                chosen = each;
            }
        }
        return chosen;
    }

    void forEach(Predicate<Acceptance> chosen, Consumer<Acceptance> ending) {
        for (Acceptance acceptance = acceptances.peek(), next; acceptance != null; acceptance = next) {
            next = acceptance.next();
            if (chosen.test(acceptance)) {
                ending.accept(acceptance);
            }
        }
    }
}
