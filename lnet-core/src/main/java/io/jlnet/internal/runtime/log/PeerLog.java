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
 * The way to log whatever a peer can cause. Each format has its own ration of lines, so that a flood of one kind hides
 * no other; so a format must be a constant. Arguments are escaped, and a last one that is a {@link Throwable} is the
 * line's cause. Thread-safe.
 */
public final class PeerLog {
    public static final int LINES_PER_PERIOD = 20;
    public static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final class Ration {
        final Logger logger;
        final Level level;
        long since;
        int lines;
        long leftOut;

        Ration(Logger logger, Level level) {
            this.logger = logger;
            this.level = level;
        }
    }

    private final Map<String, Ration> rations = new LinkedHashMap<>();
    private final LongSupplier clock;
    private final Runnable onLeftOut;

    /** The action runs when a line is the first to be left out, and may arrange for a later {@link #logSuppressed}. */
    public PeerLog(LongSupplier clock, Runnable onLeftOut) {
        this.clock = clock;
        this.onLeftOut = onLeftOut;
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
        // In this order, so that the log's level does not change when a loop wakes.
        if (takeLine(logger, level, format) && logger.isEnabledForLevel(level)) {
            var line = MessageFormatter.arrayFormat(format, arguments);
            Throwable cause = line.getThrowable();
            logger.atLevel(level)
                    .setCause(cause == null ? null : Escaping.of(cause))
                    .log(Escaping.of(line.getMessage()));
        }
    }

    private synchronized boolean takeLine(Logger logger, Level level, String format) {
        Ration ration = rations.computeIfAbsent(format, unused -> new Ration(logger, level));
        long now = clock.getAsLong();
        if (ration.lines == 0 || now - ration.since >= PERIOD_NANOS) {
            logSuppressed(format, ration);
            ration.since = now;
            ration.lines = 0;
        }
        if (ration.lines < LINES_PER_PERIOD) {
            ration.lines++;
            return true;
        }
        if (ration.leftOut++ == 0) {
            onLeftOut.run();
        }
        return false;
    }

    /** Says how many lines have been left out. Otherwise the next line of their kind does. */
    public synchronized void logSuppressed() {
        rations.forEach(PeerLog::logSuppressed);
    }

    private static void logSuppressed(String format, Ration ration) {
        if (ration.leftOut > 0) {
            String kind = format.replace("{}", "...");
            ration.logger.atLevel(ration.level).log("Left out {} more lines like '{}'", ration.leftOut, kind);
            ration.leftOut = 0;
        }
    }
}
