package io.jlnet.internal.cause;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every failure says what to do, and that is never to run the doctor, which prints the same fixes. */
class FixesTest {
    private static final Pattern TO_THE_DOCTOR =
            Pattern.compile("\"[^\"\\n]*(?:(?<!a file of ')jlnetctl doctor|'doctor\\b|[Rr]un (?:the )?doctor)[^\\n]*");
    private static final Pattern WITHOUT_FIX =
            Pattern.compile("(?:\\.broken|Diagnosis\\.of|Finding\\.refusal)\\([^;]*?,\\s*\"\"\\s*\\)(?!,)");

    @ParameterizedTest
    @EnumSource(value = Reason.class, mode = EnumSource.Mode.EXCLUDE, names = "BAD_ARGUMENT")
    void everyReasonHasAFix(Reason reason) {
        assertThat(Diagnosis.of(reason).fix()).isNotBlank().doesNotContain("doctor");
    }

    @Test
    void noSourceHasAnEmptyFixOrOneThatLeadsToTheDoctor() throws IOException {
        List<String> found = new ArrayList<>();
        for (String module : List.of("lnet-core", "lnd-socket", "lnd-o2ib", "cli")) {
            try (Stream<Path> tree = Files.walk(Path.of("..", module, "src/main/java"))) {
                List<Path> sources =
                        tree.filter(file -> file.toString().endsWith(".java")).toList();
                assertThat(sources).isNotEmpty();
                for (Path source : sources) {
                    String text = Files.readString(source);
                    if (text.contains("doctor") || text.contains("\"\"")) {
                        Stream.of(TO_THE_DOCTOR, WITHOUT_FIX)
                                .flatMap(pattern -> pattern.matcher(text).results())
                                .forEach(match -> found.add(source.getFileName() + ": " + match.group()));
                    }
                }
            }
        }
        assertThat(found).isEmpty();
    }
}
