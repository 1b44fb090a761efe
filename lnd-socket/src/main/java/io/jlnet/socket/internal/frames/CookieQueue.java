package io.jlnet.socket.internal.frames;

/** The cookies that wait to be acknowledged, oldest first. */
final class CookieQueue {
    private long[] ring = new long[4];
    private int head;
    private int size;

    void add(long cookie) {
        if (size == ring.length) {
            long[] larger = new long[2 * size];
            for (int i = 0; i < size; i++) {
                larger[i] = get(i);
            }
            ring = larger;
            head = 0;
        }
        ring[(head + size++) & (ring.length - 1)] = cookie;
    }

    long get(int index) {
        return ring[(head + index) & (ring.length - 1)];
    }

    void removeFirst() {
        head = (head + 1) & (ring.length - 1);
        size--;
    }

    int size() {
        return size;
    }
}
