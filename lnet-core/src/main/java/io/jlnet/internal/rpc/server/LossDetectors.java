package io.jlnet.internal.rpc.server;

import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Nid;
import java.util.HashMap;
import java.util.Map;

/** A {@link LossDetector} for each caller that has bulk under way. On the loop. */
final class LossDetectors {
    private final Loop loop;
    private final Map<Nid, LossDetector> byCaller = new HashMap<>();

    LossDetectors(Loop loop) {
        this.loop = loop;
    }

    /** Returns the detector that now watches the chunk. */
    LossDetector watch(Nid caller, BulkChunk chunk) {
        LossDetector detector =
                byCaller.computeIfAbsent(caller, added -> new LossDetector(loop, () -> byCaller.remove(added)));
        detector.watch(chunk);
        return detector;
    }
}
