package io.jlnet.internal.protocol.matching;

import io.jlnet.internal.protocol.peers.PeerTable;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.collections.LongMap;
import io.jlnet.lnet.MatchOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The match entries of one portal. Those without ignore bits are hashed, so matching does not slow with their number.
 */
public final class Portal {
    private final LinkedQueue<Descriptor> wildcards = new LinkedQueue<>();
    private final LinkedQueue<Descriptor> fallbacks = new LinkedQueue<>();
    private List<LinkedQueue<Descriptor>> buckets = newBuckets(4);
    private int count;

    public void attach(Descriptor entry) {
        if (++count > buckets.size()) {
            grow();
        }
        entry.rewind();
        if (entry.has(MatchOption.FIRST)) {
            listOf(entry).addFirst(entry);
        } else {
            listOf(entry).add(entry);
        }
    }

    public void detach(Descriptor entry) {
        if (LinkedQueue.unlink(entry)) {
            count--;
        }
    }

    /** Returns the first entry that accepts a request. */
    public @Nullable Descriptor match(Header request, PeerTable peers) {
        Descriptor found = match(wildcards, request, peers);
        if (found == null) {
            found = match(bucketOf(request.matchBits), request, peers);
        }
        return found != null ? found : match(fallbacks, request, peers);
    }

    private static @Nullable Descriptor match(LinkedQueue<Descriptor> entries, Header request, PeerTable peers) {
        Descriptor entry = entries.peek();
        while (entry != null && !entry.accepts(request, peers)) {
            entry = entry.next();
        }
        return entry;
    }

    public List<Descriptor> entries() {
        List<Descriptor> all = new ArrayList<>();
        Stream.concat(Stream.of(wildcards, fallbacks), buckets.stream()).forEach(list -> {
            for (Descriptor entry = list.peek(); entry != null; entry = entry.next()) {
                all.add(entry);
            }
        });
        return all;
    }

    private LinkedQueue<Descriptor> listOf(Descriptor entry) {
        if (entry.has(MatchOption.FALLBACK)) {
            return fallbacks;
        }
        return entry.ignoreBits == 0 ? bucketOf(entry.matchBits) : wildcards;
    }

    private LinkedQueue<Descriptor> bucketOf(long bits) {
        return buckets.get(LongMap.spread(bits, buckets.size()));
    }

    private void grow() {
        List<LinkedQueue<Descriptor>> old = buckets;
        buckets = newBuckets(old.size() * 4);
        for (LinkedQueue<Descriptor> bucket : old) {
            for (Descriptor entry; (entry = bucket.poll()) != null; ) {
                listOf(entry).add(entry);
            }
        }
    }

    private static List<LinkedQueue<Descriptor>> newBuckets(int count) {
        return Stream.generate(LinkedQueue<Descriptor>::new).limit(count).toList();
    }
}
