package io.jlnet.socket.internal.link;

import io.jlnet.internal.driver.LinkSettings;
import java.util.List;

/** How many I/O threads a node may have for its tcp links. */
final class IoThreadCount {
    /** What one thread can be relied on to copy. */
    private static final long MBIT_PER_THREAD = 12_500;

    /** Loopback and virtual cards report no speed. */
    private static final long UNKNOWN_MBIT = 50_000;

    /** With fewer, the hand-overs cost more than the threads gain. */
    private static final int MIN_CPUS = 3;

    private IoThreadCount() {}

    /** Links that state a number get it. The others have at most one for each CPU together. */
    static int of(List<LinkSettings> links, int cpus) {
        long stated = 0;
        long bySpeed = 0;
        for (LinkSettings link : links) {
            if (link.config().ioThreads() >= 0) {
                stated += link.config().ioThreads();
            } else {
                bySpeed += ((link.speedMbit() > 0 ? link.speedMbit() : UNKNOWN_MBIT) - 1) / MBIT_PER_THREAD + 1;
            }
        }
        return (int) (stated + (cpus < MIN_CPUS ? 0 : Math.min(bySpeed, cpus)));
    }
}
