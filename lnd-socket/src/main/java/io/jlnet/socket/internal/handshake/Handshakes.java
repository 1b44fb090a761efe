package io.jlnet.socket.internal.handshake;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.collect.LinkedQueue;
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

    private final LinkedQueue<Answer> answers = new LinkedQueue<>();
    private final Map<InetAddress, Share> shares = new HashMap<>();

    Share add(Answer answer, InetAddress from) {
        Share share = shares.computeIfAbsent(from, Share::new);
        share.count++;
        answers.add(answer);
        return share;
    }

    void remove(Answer answer) {
        if (answers.remove(answer) && --answer.share.count == 0) {
            shares.remove(answer.share.address);
        }
    }

    int size() {
        return answers.size();
    }

    /** Returns the oldest of the address that has the most. A good peer dials one at a time, and is soon done. */
    Answer leastDeserving() {
        Answer chosen = requireNonNull(answers.peek());
        for (Answer each = chosen; each != null; each = each.next()) {
            if (each.share.count > chosen.share.count) {
                chosen = each;
            }
        }
        return chosen;
    }

    void forEach(Predicate<Answer> chosen, Consumer<Answer> ending) {
        for (Answer answer = answers.peek(), next; answer != null; answer = next) {
            next = answer.next();
            if (chosen.test(answer)) {
                ending.accept(answer);
            }
        }
    }
}
