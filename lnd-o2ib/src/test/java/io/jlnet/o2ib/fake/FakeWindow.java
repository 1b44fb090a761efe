package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.Verbs;

/** A type 2 memory window. While bound, it holds its region and answers on one queue pair only. */
final class FakeWindow extends Resource {
    final FakeDomain domain;

    int key;
    FakeRegion region;

    private FakeQueuePair queuePair;
    private long address;
    private long length;

    FakeWindow(FakeDomain domain) {
        super(domain.host, "window", domain);
        this.domain = domain;
        // Near the top, so that the tag soon wraps.
        this.key = fabric.keyOf(this, 0xfd);
    }

    /** Returns what is wrong with the bind, or null if it was done. */
    String bind(FakeQueuePair by, FakeRegion to, int newKey, long from, long bytes) {
        if (region != null) {
            return "is still bound";
        }
        if (newKey >>> 8 != key >>> 8 || newKey == key) {
            return "needs a key that differs in the low byte only";
        }
        if (to.access != Verbs.Access.WINDOW_BIND || to.domain != domain || by.domain != domain) {
            return "may not be bound to " + to;
        }
        if (bytes == 0) {
            return "has no bytes, which mlx5 takes for an invalidation";
        }
        if (!to.covers(from, bytes)) {
            return "reaches outside " + to;
        }
        region = to;
        region.addDependants(1);
        queuePair = by;
        key = newKey;
        address = from;
        length = bytes;
        return null;
    }

    boolean invalidate(FakeQueuePair by, int oldKey) {
        if (region == null || oldKey != key || by.domain != domain || (by != queuePair && fabric.profile.isCard())) {
            return false;
        }
        unbind();
        return true;
    }

    boolean admits(FakeQueuePair through, int remoteKey, long from, long bytes) {
        return region != null
                && remoteKey == key
                && through == queuePair
                // Soft-RoCE looks at the region's bounds only.
                && (fabric.profile.isCard()
                        ? FakeRegion.covers(address, length, from, bytes)
                        : region.covers(from, bytes));
    }

    @Override
    void onFreed() {
        if (region != null) {
            unbind();
        }
    }

    private void unbind() {
        region.addDependants(-1);
        region = null;
    }
}
