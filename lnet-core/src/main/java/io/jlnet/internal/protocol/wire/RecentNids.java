package io.jlnet.internal.protocol.wire;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the NIDs that headers have named, so that routed traffic does not allocate one for each message. All
 * threads share it without a lock: entries are immutable, and one that is lost to a race is made again.
 */
final class RecentNids {
    private static final int SLOT_BITS = 13;
    /** How many slots a NID can be in, so that a few with one hash do not keep displacing each other. */
    private static final int WAYS = 8;

    private static final long MIXER = 0x9e3779b97f4a7c15L;
    private static final @Nullable Entry[] SLOTS = new Entry[(1 << SLOT_BITS) + WAYS];

    private record Entry(int prefix, long high, long low, Nid nid) {}

    private RecentNids() {}

    /** As {@link Nid#fromLong}. */
    static Nid of(long shortForm) {
        Nid nid = of((int) (shortForm >>> 32) & 0xffffff, shortForm << 32, 0);
        return nid == null ? Nid.ANY : nid;
    }

    /** Takes the three parts of a {@link LargeNid}, and returns null if they are malformed. */
    static @Nullable Nid of(int prefix, long high, long low) {
        int first = (int) ((((prefix * MIXER + high) * MIXER + low) * MIXER) >>> (Long.SIZE - SLOT_BITS));
        for (int slot = first; slot < first + WAYS; slot++) {
            Entry entry = SLOTS[slot];
            if (entry == null) {
                return remember(slot, prefix, high, low);
            }
            if (entry.high == high && entry.low == low && entry.prefix == prefix) {
                return entry.nid;
            }
        }
        return remember(first + ThreadLocalRandom.current().nextInt(WAYS), prefix, high, low);
    }

    private static @Nullable Nid remember(int slot, int prefix, long high, long low) {
        Net net = Net.of(prefix >>> 16 & 0xff, prefix & 0xffff);
        if (net.type() == Nid.ANY.net().type()) {
            return Nid.ANY;
        }
        byte[] padded = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
        byte[] address = Arrays.copyOf(padded, 4 + (prefix >>> 24));
        if (address.length > padded.length || !Arrays.equals(Arrays.copyOf(address, padded.length), padded)) {
            return null;
        }
        Nid nid = Nid.of(address, net);
        SLOTS[slot] = new Entry(prefix, high, low, nid);
        return nid;
    }
}
