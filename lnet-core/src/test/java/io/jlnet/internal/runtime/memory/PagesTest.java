package io.jlnet.internal.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagesTest {
    @ParameterizedTest
    @CsvSource({"0, 1, 1", "0, 65536, 1", "1, 65536, 2", "65535, 2, 2", "65536, 65536, 1", "4096, 131072, 3"})
    void aRangeSpansThePagesAtBothEnds(int offset, int length, long count) throws Exception {
        Pages pages = new Pages(65_536);
        ByteBuffer memory = DirectMemory.allocate(200_000, pages);
        assertThat(memory.capacity()).isEqualTo(200_000);
        assertThat(pages.spanned(memory, offset, length)).isEqualTo(count * 65_536);
    }
}
