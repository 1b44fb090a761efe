package io.jlnet.test.sim;

import java.util.HashMap;
import java.util.Map;

/** Gives every interface one rate in each direction, and counts the bytes that cross. */
final class LinkRate {
    /** As with segmentation offload. Connections take turns by these. */
    static final int LONGEST_PACKET = 64 << 10;

    private static final int PACKET_HEADERS = 64;

    final int megabits;
    long bytes;

    private final Map<Integer, Long> sendingUntil = new HashMap<>();
    private final Map<Integer, Long> receivingUntil = new HashMap<>();

    LinkRate(int megabits) {
        this.megabits = megabits;
    }

    long nanosFor(long count) {
        return count * 8 * Clock.MICRO / megabits;
    }

    /** Queues a packet at both ends, and returns when it has crossed. */
    long cross(int from, int to, int length, long now) {
        bytes += length + PACKET_HEADERS;
        long nanos = nanosFor(length + PACKET_HEADERS);
        return Math.max(occupy(sendingUntil, from, now, nanos), occupy(receivingUntil, to, now, nanos));
    }

    private static long occupy(Map<Integer, Long> busyUntil, int address, long now, long nanos) {
        long end = Math.max(now, busyUntil.getOrDefault(address, now)) + nanos;
        busyUntil.put(address, end);
        return end;
    }
}
