package io.jlnet.internal.protocol.status;

import io.jlnet.lnet.Nid;

/**
 * What a monitor reads of one interface, local or remote.
 *
 * @param epoch differs if the NID has gone and come back, and so counts from 0 again
 * @param atMicros when it was read, on the loop's clock
 * @param credits those that are free; below 0 by the number of messages that wait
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
