package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.ops.control.text.JsonReader;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.internal.ops.control.text.Tree;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void anyTextSurvivesAsOnePrintableLine() {
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(20, 0, i % 2 == 0 ? 0x80 : 0x10000).forEach(c -> text.append((char) c));
            Map<String, Object> tree =
                    Tree.of(text.toString(), List.of(text.toString(), random.nextLong(), true, Map.of()));
            String json = JsonWriter.write(tree);
            assertThat(json).matches("[ -~]*");
            assertThat(JsonReader.read(json)).isEqualTo(tree);
        }
    }

    @Test
    void readsWhatOtherWritersMake() {
        assertThat(JsonReader.read(" { \"a\" : [ -1 , 2.5, \"\\t\\/\\u00E9\" ] , \"b\":false }\r\n"))
                .hasToString("{a=[-1, 2.5, \t/é], b=false}");
    }

    @Test
    void everyCutOfADocumentIsRefused() {
        String json = "{\"a\":[1,{\"b\":\"\\u0041\\n\"}],\"c\":true}";
        for (int length = 0; length < json.length(); length++) {
            String cut = json.substring(0, length);
            assertThatThrownBy(() -> JsonReader.read(cut)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void aBadEscapeIsRefusedWithItsPlace() {
        assertThatThrownBy(() -> JsonReader.read("{\"\\u00g0\":1}"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("offset 7:");
    }

    @Test
    void deepNestingIsRefused() {
        assertThatThrownBy(() -> JsonReader.read("{\"a\":" + "[".repeat(50_000)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("offset 21:");
    }
}
