package io.jlnet.internal.runtime.log;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.event.Level;
import org.slf4j.helpers.MessageFormatter;

/**
 * A rate-limited log for whatever a peer can cause. Each format has its own limit, so that a flood of one kind hides no
 * other. A format must therefore be a constant. Arguments are escaped, and a last one that is a {@link Throwable} is
 * the line's cause. Thread-safe.
 */
public final class PeerLog {
    public static final int LINES_PER_PERIOD = 20;
    public static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final class RateLimit {
        final Logger logger;
        final Level level;
        long since;
        int lines;
        long suppressed;

        RateLimit(Logger logger, Level level) {
            this.logger = logger;
            this.level = level;
        }
    }

    private final Map<String, RateLimit> limits = new LinkedHashMap<>();
    private final LongSupplier clock;
    private final Runnable onFirstSuppressed;

    /** The action runs when a line is the first to be left out, and may arrange for a later {@link #logSuppressed}. */
    public PeerLog(LongSupplier clock, Runnable onFirstSuppressed) {
        this.clock = clock;
        this.onFirstSuppressed = onFirstSuppressed;
    }

    public void warn(Logger logger, String format, @Nullable Object... arguments) {
        log(logger, Level.WARN, format, arguments);
    }

    public void info(Logger logger, String format, @Nullable Object... arguments) {
        log(logger, Level.INFO, format, arguments);
    }

    public void debug(Logger logger, String format, @Nullable Object... arguments) {
        log(logger, Level.DEBUG, format, arguments);
    }

    private void log(Logger logger, Level level, String format, @Nullable Object[] arguments) {
        // The line is counted first, so that the loop's timers do not depend on the log level.
        if (takeLine(logger, level, format) && logger.isEnabledForLevel(level)) {
            var line = MessageFormatter.arrayFormat(format, arguments);
            Throwable cause = line.getThrowable();
            logger.atLevel(level)
                    .setCause(cause == null ? null : Escaping.of(cause))
                    .log(Escaping.of(line.getMessage()));
        }
    }

    private synchronized boolean takeLine(Logger logger, Level level, String format) {
        RateLimit limit = limits.computeIfAbsent(format, unused -> new RateLimit(logger, level));
        long now = clock.getAsLong();
        if (limit.lines == 0 || now - limit.since >= PERIOD_NANOS) {
            logSuppressed(format, limit);
            limit.since = now;
            limit.lines = 0;
        }
        if (limit.lines < LINES_PER_PERIOD) {
            limit.lines++;
            return true;
        }
        if (limit.suppressed++ == 0) {
            onFirstSuppressed.run();
        }
        return false;
    }

    /** Logs how many lines were suppressed. Without this call, that comes with the next line of the same format. */
    public synchronized void logSuppressed() {
        limits.forEach(PeerLog::logSuppressed);
    }

    private static void logSuppressed(String format, RateLimit limit) {
        if (limit.suppressed > 0) {
            String kind = format.replace("{}", "...");
            limit.logger.atLevel(limit.level).log("Left out {} more lines like '{}'", limit.suppressed, kind);
            limit.suppressed = 0;
        }
    }
}
