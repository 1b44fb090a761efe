package io.jlnet.cli.internal.log;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import io.jlnet.internal.runtime.log.Escaping;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes each message one line, whatever text it quotes. */
final class LineAppender extends AppenderBase<ILoggingEvent> {
    private final Consumer<String> lines;

    private LineAppender(Consumer<String> lines) {
        this.lines = lines;
    }

    static void install(Consumer<String> lines) {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext context) {
            context.reset();
            LineAppender appender = new LineAppender(lines);
            appender.setContext(context);
            appender.start();
            var root = context.getLogger(Logger.ROOT_LOGGER_NAME);
            root.setLevel(Level.toLevel(System.getProperty(LogSetup.LEVEL), Level.INFO));
            root.addAppender(appender);
        }
    }

    @Override
    protected void append(ILoggingEvent event) {
        lines.accept(event.getInstant().truncatedTo(ChronoUnit.MILLIS) + " " + event.getLevel() + " "
                + Escaping.toAscii(event.getFormattedMessage()));
        if (event.getThrowableProxy() != null) {
            ThrowableProxyUtil.asString(event.getThrowableProxy())
                    .lines()
                    .forEach(line -> lines.accept("    " + Escaping.toAscii(line.strip())));
        }
    }
}
