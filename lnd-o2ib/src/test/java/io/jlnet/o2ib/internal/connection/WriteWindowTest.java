package io.jlnet.o2ib.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WriteWindowTest {
    private final WriteWindow window = new WriteWindow();
    private long now;

    private void move(int times, int kib, long micros) {
        for (int i = 0; i < times; i++) {
            window.onPosted(kib << 10);
            window.afterPosting(now);
            now += micros * 1000;
            window.onCompleted(kib << 10);
            window.beforePosting(now, false);
        }
    }

    @Test
    void neitherASlowPathNorShortBurstsCountAsFast() {
        move(100, 1024, 11_000);
        move(1000, 64, 1);
        assertThat(window.isFast()).isFalse();
    }

    @Test
    void oneDelayEndsAFastPathUntilItHasShownItselfAgain() {
        move(4, 1024, 100);
        move(1, 8, 1000);
        assertThat(window.isFast()).isTrue();
        move(1, 8, 11_000);
        move(3, 1024, 100);
        assertThat(window.isFast()).isFalse();
        move(1, 1024, 100);
        assertThat(window.isFast()).isTrue();
    }
}
