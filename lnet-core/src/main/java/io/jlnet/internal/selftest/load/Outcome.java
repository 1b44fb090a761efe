package io.jlnet.internal.selftest.load;

import io.jlnet.lnet.LnetException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param errors the operations that failed, in any phase; or 1, if only the session did
 * @param failure the first thing that went wrong
 */
public record Outcome(
        Reading reading,
        Histogram latency,
        long errors,
        @Nullable LnetException failure,
        List<String> warnings) {}
