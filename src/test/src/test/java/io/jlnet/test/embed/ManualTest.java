package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.contract.LoopbackNodes;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the Java blocks of a page as one program, which must print what their comments say. */
class ManualTest {
    private static final String PROGRAM = """
            import io.jlnet.*;
            import io.jlnet.lnet.*;
            import io.jlnet.rpc.*;
            import java.nio.ByteBuffer;
            import java.nio.channels.FileChannel;
            import java.nio.charset.StandardCharsets;
            import java.nio.file.*;
            import java.time.Duration;
            import java.util.concurrent.*;
            public class Manual {
                public static void run(java.io.PrintWriter out) throws Exception {
            %s
                }
            }
            """;

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/embedding.md", "docs/recipes.md", "docs/streams.md"})
    void itsCodeDoesWhatItSays(String page, @TempDir Path folder) throws Exception {
        String code = String.join("", found("(?s)```java\n(.*?)```", Files.readString(Path.of("../..", page))))
                .replace("9880", "" + new LoopbackNodes().port())
                .replace("System.out", "out");
        String imports = String.join("\n", found("(?m)^    (import .*;)$", Files.readString(Path.of("../..", page))));
        Path source = Files.writeString(folder.resolve("Manual.java"), imports + PROGRAM.formatted(code));
        StringWriter printed = new StringWriter();
        PrintWriter out = new PrintWriter(printed);
        String classPath = System.getProperty("java.class.path");
        ToolProvider.findFirst("javac").orElseThrow().run(out, out, "-proc:none", "-cp", classPath, source.toString());
        assertThat(printed.toString()).as("what the compiler says").isEmpty();

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            loader.loadClass("Manual").getMethod("run", PrintWriter.class).invoke(null, out);
        }
        assertThat(printed.toString().lines().toList()).isNotEmpty().isEqualTo(found("println.*; // (.*)", code));
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(each -> each.group(1))
                .toList();
    }
}
