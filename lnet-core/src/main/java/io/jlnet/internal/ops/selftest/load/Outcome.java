package io.jlnet.internal.ops.selftest.load;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param nets those of this node that carried it
 * @param errors the operations that failed, in any phase; or 1, if only the session did
 * @param failure the first thing that went wrong
 */
public record Outcome(
        Reading reading,
        List<Net> nets,
        Histogram latency,
        long errors,
        @Nullable LnetException failure,
        List<String> warnings) {}
