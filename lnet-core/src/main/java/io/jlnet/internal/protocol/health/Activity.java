package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.peers.Path;

/** What the data path has counted on some paths between two looks at them. */
final class Activity {
    /** Whether an application's message went or came. */
    boolean used;
    /** Whether the peer gave a sign of life. */
    boolean heard;

    private long uses;
    private long signs;

    /** Also has the next use of each path reported to the {@link Monitor}. */
    void look(Path[] paths) {
        long usesNow = 0;
        long signsNow = 0;
        for (Path path : paths) {
            usesNow += path.uses;
            signsNow += path.signs;
            path.used = false;
        }
        used = usesNow != uses;
        heard = signsNow != signs;
        uses = usesNow;
        signs = signsNow;
    }
}
