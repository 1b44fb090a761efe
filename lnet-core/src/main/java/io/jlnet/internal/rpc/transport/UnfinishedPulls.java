package io.jlnet.internal.rpc.transport;

import io.jlnet.internal.runtime.memory.Overlap;
import io.jlnet.lnet.Buffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One request's pulls that have not filled their buffers. A failed one stays until it is repeated, since it may fail
 * before its handler has sent the onward call. Thread-safe.
 */
public final class UnfinishedPulls {
    /** A request, as the client of an onward call sees it. */
    public interface Owner {
        UnfinishedPulls pulls();
    }

    private final List<PullProgress> pulls = new ArrayList<>(0);

    public synchronized PullProgress begin(Buffer into) {
        pulls.removeIf(pull -> pull.failure() != null && covers(into, pull.buffer));
        PullProgress pull = new PullProgress(into);
        pulls.add(pull);
        return pull;
    }

    private static boolean covers(Buffer whole, Buffer part) {
        return Overlap.between(whole, part).stream().mapToLong(Overlap::length).sum() >= part.length();
    }

    public synchronized void onFilled(PullProgress pull) {
        pulls.remove(pull);
    }

    public synchronized List<PullProgress> list() {
        return List.copyOf(pulls);
    }
}
