package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.DocumentationTool;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class JavadocTest {
    /** The API's comments say these things in their sentences. */
    private static final Pattern OPTIONAL_TAGS = Pattern.compile("no @(param|return|throws).*");

    @Test
    void theApiIsDocumentedAndItsJavadocBuildsCleanly(@TempDir Path output) throws IOException {
        DocumentationTool javadoc = ToolProvider.getSystemDocumentationTool();
        DiagnosticCollector<JavaFileObject> heard = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = javadoc.getStandardFileManager(heard, Locale.ROOT, null)) {
            List<String> options = List.of(
                    "-d", output.toString(),
                    "--module-source-path", "io.jlnet.core=../../lnet-core/src/main/java",
                    "--module-path", libraries(),
                    "--module", "io.jlnet.core",
                    "-Xmaxwarns", "10000",
                    "-Xdoclint:all", "-quiet");
            boolean built = javadoc.getTask(new StringWriter(), files, heard, null, options, null)
                    .call();
            assertThat(heard.getDiagnostics())
                    .filteredOn(each -> each.getKind() != Diagnostic.Kind.NOTE)
                    .filteredOn(each ->
                            !OPTIONAL_TAGS.matcher(each.getMessage(Locale.ROOT)).matches())
                    .isEmpty();
            assertThat(built).isTrue();
        }
        assertThat(output.resolve("io.jlnet.core/io/jlnet/rpc/Call.html")).exists();
    }

    private static String libraries() {
        return Pattern.compile(":")
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> entry.matches(".*/(slf4j-api|jctools|snakeyaml|jspecify)[^/]*"))
                .collect(Collectors.joining(":"));
    }
}
