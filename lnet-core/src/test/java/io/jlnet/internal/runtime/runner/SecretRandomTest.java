package io.jlnet.internal.runtime.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SecretRandomTest {
    @Test
    void noNumberComesTwiceFromOneOrFromTwo() {
        LongStream both = LongStream.concat(new SecretRandom().longs(1000), new SecretRandom().longs(1000));
        assertThat(both.distinct().count()).isEqualTo(2000);
    }
}
