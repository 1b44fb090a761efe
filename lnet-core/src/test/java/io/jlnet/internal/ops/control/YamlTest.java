package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.ops.control.text.YamlWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class YamlTest {
    @Test
    void hasTheLayoutOfLnetctl() {
        Map<String, Object> ni = Tree.of(
                "nid", "10.0.0.1@o2ib", "interfaces", Tree.of("0", "eth0:1"), "lnd tunables", Map.of(), "tos", -1);
        assertThat(YamlWriter.write(Tree.of(
                        "net", List.of(Tree.of("net type", "o2ib", "Multi-Rail", true, "local NI(s)", List.of(ni))))))
                .isEqualTo("""
                        net:
                            - net type: o2ib
                              Multi-Rail: True
                              local NI(s):
                                - nid: 10.0.0.1@o2ib
                                  interfaces:
                                      0: eth0:1
                                  lnd tunables:
                                  tos: -1
                        """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "true",
                "Null",
                "12",
                "0x1f",
                "1e3",
                "a: b",
                "a:",
                "a #b",
                "- a",
                "[a]",
                "{a}",
                "*a",
                "&a",
                "!a",
                "|",
                "'a",
                "a\"b\\",
                "a\n    - nid: 1@lo",
                "\u001b[2J",
                " a ",
                "é\u2028",
                "::1@tcp",
                "<?>",
                "@a",
                "ff@<42:3>"
            })
    void textStaysText(String text) {
        String yaml = YamlWriter.write(Tree.of("key", text));
        assertThat(yaml).matches("[ -~]*\n");
        assertThat(new Load(LoadSettings.builder().build()).loadFromString(yaml))
                .isEqualTo(Map.of("key", text));
    }
}
