package io.jlnet.test.bench.compare;

import java.io.IOException;
import java.util.Map;

/** What a rival runs. */
@FunctionalInterface
interface Program {
    /**
     * Runs for about that long, and returns its figures: mostly "ops" in "seconds", "cpu" for the CPU seconds of both
     * ends, and "jit" for those of their compilers.
     */
    Map<String, Double> slice(String work, int millis) throws IOException;

    /** Does nothing if it has been started. */
    default void start() throws IOException {}

    default void stop() throws IOException {}

    /** Runs a script beside each of its JVMs, with more arguments: "serve" or "send", and the process id. */
    default void attach(String script) throws IOException {}
}
