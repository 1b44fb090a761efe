package io.jlnet.test.sim;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

/** Takes over the product's log for one run. An exception in it fails the run, and the rest goes to the trace. */
final class LogWatch extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Logger logger = (Logger) LoggerFactory.getLogger("io.jlnet");
    private final Level levelBefore = logger.getLevel();
    private final Thread own = Thread.currentThread();
    private final SimulationContext simulation;

    LogWatch(SimulationContext simulation) {
        this.simulation = simulation;
        logger.setLevel(simulation.trace.isShown() ? Level.DEBUG : Level.WARN);
        logger.setAdditive(false);
        logger.addAppender(this);
        start();
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (Thread.currentThread() != own) {
            return;
        }
        String line = simulation.actor + " logs: " + event.getFormattedMessage();
        if (event.getThrowableProxy() instanceof ThrowableProxy thrown) {
            simulation.fail(Check.LOOP, line + ": " + thrown.getThrowable(), thrown.getThrowable());
        } else {
            simulation.trace.show(line);
        }
    }

    @Override
    public void close() {
        logger.detachAppender(this);
        logger.setAdditive(true);
        logger.setLevel(levelBefore);
    }
}
