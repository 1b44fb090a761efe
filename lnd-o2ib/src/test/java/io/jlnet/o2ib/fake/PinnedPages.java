package io.jlnet.o2ib.fake;

import java.nio.ByteBuffer;

/** What a host's kernel counts against the locked-memory limit: whole pages, afresh for each thing that pins them. */
final class PinnedPages {
    int pageSize = 4096;

    private final DeviceProfile profile;
    private long pages;
    private int queuePairs;
    private int completionQueues;

    PinnedPages(DeviceProfile profile) {
        this.profile = profile;
    }

    long bytes() {
        return (pages + profile.doorbellPages(queuePairs, completionQueues, pageSize)) * pageSize;
    }

    /** Returns the distance from the start of a buffer's first page to the buffer's end. */
    long extentOf(ByteBuffer memory) {
        return (long) memory.alignmentOffset(0, pageSize) + memory.capacity();
    }

    /** Returns the total if a region or a queue of this extent, and that many doorbells, were pinned too. */
    long bytesWith(long extent, int moreQueuePairs, int moreCompletionQueues) {
        long doorbells =
                profile.doorbellPages(queuePairs + moreQueuePairs, completionQueues + moreCompletionQueues, pageSize);
        return (pages + DeviceProfile.pagesFor(extent, pageSize) + doorbells) * pageSize;
    }

    /** The count is 1 to pin, and -1 to unpin. */
    void addRegion(int count, long extent) {
        pages += count * DeviceProfile.pagesFor(extent, pageSize);
    }

    void addQueuePair(int count, long bytes) {
        addRegion(count, bytes);
        queuePairs += count;
    }

    void addCompletionQueue(int count, long bytes) {
        addRegion(count, bytes);
        completionQueues += count;
    }
}
