package io.jlnet.internal.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.lnet.Limit;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class PeerLogTest {
    private final Logger logger = (Logger) LoggerFactory.getLogger(PeerLogTest.class);
    private final ListAppender<ILoggingEvent> written = new ListAppender<>();
    private final EventLoop loop = new EventLoop(0, new SplittableRandom(1));
    private final PeerLog log = new Guards(loop, Limit::byDefault).log;

    @BeforeEach
    void listen() {
        logger.setAdditive(false);
        logger.setLevel(Level.INFO);
        logger.detachAndStopAllAppenders();
        logger.addAppender(written);
        written.start();
    }

    @Test
    void aFloodIsCutShortAndSummedUpAndHidesNoOtherKind() {
        IntStream.range(0, 1000).forEach(i -> log.info(logger, "Peer {} is down", i));
        log.warn(logger, "Something else");
        assertThat(lines()).hasSize(21).endsWith("Peer 19 is down", "Something else");

        loop.step(loop.planSleep());
        log.info(logger, "Peer {} is down", 7);
        assertThat(loop.now()).isEqualTo(PeerLog.PERIOD_NANOS);
        assertThat(lines()).hasSize(23).endsWith("Left out 980 more lines like 'Peer ... is down'", "Peer 7 is down");
    }

    @Test
    void withoutATimerTheNextLineSumsUp() {
        AtomicLong clock = new AtomicLong();
        PeerLog untimed = new PeerLog(clock::get, () -> {});
        IntStream.range(0, 23).forEach(i -> untimed.info(logger, "Again"));
        clock.set(PeerLog.PERIOD_NANOS);
        untimed.info(logger, "Again");
        assertThat(lines()).hasSize(22).endsWith("Left out 3 more lines like 'Again'", "Again");
    }

    @Test
    void textCannotStartALineOrSteerATerminal() {
        log.warn(logger, "It sent {}", "a\nERROR {} \u001b[2J\u202e\u00e9");
        log.warn(logger, "{}", "x".repeat(100_000));
        assertThat(lines().get(0)).isEqualTo("It sent a\\u000aERROR {} \\u001b[2J\\u202e\u00e9");
        assertThat(lines().get(1)).hasSize(2003);
    }

    @Test
    void norCanTheMessageOfACause() {
        log.warn(logger, "It failed", new IllegalStateException("clean", new NumberFormatException("1\nERROR forged")));
        assertThat(ThrowableProxyUtil.asString(written.list.get(0).getThrowableProxy()))
                .contains("IllegalStateException: clean", "NumberFormatException: 1\\u000aERROR", "norCanTheMessage")
                .doesNotContain("\nERROR");
    }

    private List<String> lines() {
        return written.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }
}
