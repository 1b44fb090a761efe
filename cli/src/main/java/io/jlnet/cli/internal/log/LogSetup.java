package io.jlnet.cli.internal.log;

import java.util.function.Consumer;

/** Chooses SLF4J's back end before its first use. Loads no logging class unless a log is wanted. */
public final class LogSetup {
    static final String LEVEL = "jlnet.log";

    private static final String PROVIDER = "slf4j.provider";

    private LogSetup() {}

    /** For a process that runs one command: it logs nothing, unless {@code -Djlnet.log=LEVEL} is set. */
    public static void quietUnlessAsked() {
        if (System.getProperty(LEVEL) == null) {
            System.setProperty("slf4j.internal.verbosity", "WARN");
            System.setProperty(PROVIDER, "org.slf4j.helpers.NOP_FallbackServiceProvider");
        } else {
            logTo(System.err::println);
        }
    }

    /** Sends the log to a consumer of lines. */
    public static void logTo(Consumer<String> lines) {
        System.clearProperty(PROVIDER);
        LineAppender.install(lines);
    }
}
