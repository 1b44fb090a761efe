package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.fuzz.Work;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.host.Subnets;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NidList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Small texts that would take minutes or fill the heap, if a parser let them. */
class CostlyInputTest {
    @Test
    void rangesCannotMultiplyTheWorkByRepeating() {
        for (String text : List.of(
                "10.0.[0-3].* ".repeat(5000),
                "10.[0-3].*.[" + "1,".repeat(30_000) + "1]",
                "[" + "0-1023,".repeat(9000) + "0]@gni")) {
            assertThatThrownBy(() -> Work.bounded(() -> NidList.parse(text).expand(1024)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("repeats");
        }
        assertThat(NidList.parse("10.0.0.1 ".repeat(100)).expand(1)).hasSize(1);
    }

    @Test
    void separatorsAreReadOnce() throws Exception {
        String spaces = " ".repeat(300_000);
        assertThatThrownBy(() -> Work.bounded(() -> Subnets.parse(Net.TCP, "10.0.0.1" + spaces + "]")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("']@tcp'");
        assertThat(Work.bounded(() -> new Request("net add", Map.of("if", "a" + spaces + "b , c")).words("if")))
                .containsExactly("a" + spaces + "b", "c");
    }

    @Test
    void anAliasCountsWithAllItsText() {
        String text = "defaults: {tcp: {CPT: [&a " + "x".repeat(60_000) + ", *a".repeat(100_000) + "]}}";
        assertThatThrownBy(() -> Work.bounded(
                        () -> ConfigReader.read(List.of(new Source("f", text)), new ImaginaryHost(), new Warnings())))
                .hasMessageMatching("f:1: .* \\d+ characters.*aliases.*");
    }
}
