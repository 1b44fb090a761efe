package io.jlnet.internal.cause;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The cause codes against the manual: docs/troubleshooting*.md and docs/kernel-lnet.md. */
class CatalogueTest {
    private static final List<String> CODES = Stream.of(Cause.class.getPermittedSubclasses())
            .flatMap(area -> Stream.of(area.getEnumConstants()))
            .map(cause -> ((Cause) cause).code())
            .toList();
    private static final List<String> GENERAL =
            Stream.of(Reason.values()).map(Reason::code).toList();

    @Test
    void everyCauseHasOneSection() throws IOException {
        List<String> sections = inTheManual("^### `([a-z0-9-]+)`$");
        assertThat(CODES).doesNotHaveDuplicates();
        assertThat(sections).doesNotHaveDuplicates().containsAll(CODES);
        assertThat(sections).allMatch(code -> CODES.contains(code) || GENERAL.contains(code));
    }

    @Test
    void everyReasonHasASectionOrARow() throws IOException {
        assertThat(inTheManual("^(?:###|\\|) `([a-z0-9-]+)`")).containsAll(GENERAL);
    }

    private static List<String> inTheManual(String pattern) throws IOException {
        StringBuilder manual = new StringBuilder();
        try (var pages = Files.newDirectoryStream(Path.of("../docs"), "{troubleshooting*,kernel-lnet}.md")) {
            for (Path page : pages) {
                manual.append(Files.readString(page));
            }
        }
        return Pattern.compile(pattern, Pattern.MULTILINE)
                .matcher(manual)
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
