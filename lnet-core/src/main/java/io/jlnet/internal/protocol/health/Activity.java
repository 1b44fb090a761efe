package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.peers.Path;

/** What the data path has counted on some paths between two samples. */
final class Activity {
    /** Whether an application's message was sent or received. */
    boolean used;
    /** Whether the peer gave a sign of life. */
    boolean heard;

    private long uses;
    private long signsOfLife;

    /** Also has the next use of each path reported to the {@link HealthMonitor}. */
    void sample(Path[] paths) {
        long usesNow = 0;
        long signsOfLifeNow = 0;
        for (Path path : paths) {
            usesNow += path.uses;
            signsOfLifeNow += path.signsOfLife;
            path.used = false;
        }
        used = usesNow != uses;
        heard = signsOfLifeNow != signsOfLife;
        uses = usesNow;
        signsOfLife = signsOfLifeNow;
    }
}
