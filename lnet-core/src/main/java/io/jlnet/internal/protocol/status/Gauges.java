package io.jlnet.internal.protocol.status;

import io.jlnet.lnet.Nid;

/**
 * The metrics of one interface, local or remote.
 *
 * @param epoch changes when the NID is removed and added again, which restarts its counters
 * @param atMicros when it was read, on the loop's clock
 * @param credits the free credits; below 0 by the number of messages that wait
 */
public record Gauges(
        Nid nid,
        int epoch,
        long atMicros,
        long sent,
        long sentBytes,
        long received,
        long receivedBytes,
        long dropped,
        int credits,
        int maxCredits,
        int health) {}
