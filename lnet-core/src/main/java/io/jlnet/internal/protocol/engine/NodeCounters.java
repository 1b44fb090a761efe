package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.protocol.status.Statistics;
import io.jlnet.internal.protocol.status.Traffic;

/** What a node counts besides the traffic of its present interfaces. */
final class NodeCounters {
    final Statistics ofRemovedInterfaces = new Statistics();
    final Traffic routed = new Traffic();
    final Traffic notRouted = new Traffic();
    long resent;
    long failedResends;
    long successfulResends;
    long unroutable;
    long failed;
    long timedOut;
    long protocolErrors;

    /** The incoming messages that are deferred now. */
    long deferred;

    long messages;
    long peakMessages;

    /** Adds 1 when an outgoing or incoming message starts, and -1 when it ends. */
    void underWay(int change) {
        messages += change;
        if (change > 0 && messages > peakMessages) {
            peakMessages = messages;
        }
    }
}
