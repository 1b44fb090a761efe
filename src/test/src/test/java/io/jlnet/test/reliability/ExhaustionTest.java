package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.test.embed.Jvm;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Processes that run short of memory, or have the wrong libraries. */
@Tag("slow")
class ExhaustionTest {
    private static final String MAIN = ExhaustionMain.class.getName();

    @TempDir
    Path folder;

    private String socket() {
        return folder.resolve("s").toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void aNodeOutlivesAFullHeap(String net) throws Exception {
        assertThat(Jvm.run(0, "-XX:+UseG1GC", MAIN, "idle", net))
                .contains("carried on with all threads", "the loop's time was right");
    }

    /** The application can take the reserve before the loop has finished the work in hand, though it seldom does. */
    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseSerialGC"})
    void underLoadNoCallIsLostOrWrong(String collector) throws Exception {
        assertThat(Jvm.run(0, collector, MAIN, "busy", "tcp"))
                .contains("every call ended")
                .containsAnyOf("carried on", "told: out-of-memory");
    }

    @Test
    void aHeapThatStaysFullFailsAnEmbeddedNodeAndEndsAStandAloneOne() throws Exception {
        Process standAlone = Jvm.start(MAIN, "serve", socket());
        try {
            assertThat(Jvm.run(0, MAIN, "lasting", "tcp"))
                    .contains("told: out-of-memory")
                    .doesNotContain("no failure");
            assertThat(standAlone.waitFor(2, TimeUnit.MINUTES)).isTrue();
            String output = new String(standAlone.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(output).contains("scraped: true");
            assertThat(standAlone.exitValue()).as(output).isNotZero();
        } finally {
            standAlone.destroyForcibly();
        }
    }

    @Test
    void withoutDirectMemoryOnlyWhatAsksForMoreFails() throws Exception {
        assertThat(Jvm.run(0, "-XX:MaxDirectMemorySize=8m", MAIN, "direct", socket()))
                .contains("a buffer: out-of-memory", "a node: out-of-memory", "a command: []");
    }

    @Test
    void noRequestFillsAHeapOf256MiB() throws Exception {
        assertThat(Jvm.run(0, "-Xmx256m", "-XX:+ExitOnOutOfMemoryError", LargeInputMain.class.getName(), socket()))
                .contains("a site's export: done", "peers: 20000", "most peers: done")
                .doesNotContain("no answer");
    }

    /** Starts a node. */
    public static final class Start {
        private Start() {}

        public static void main(String[] args) throws LnetException {
            new NodeBuilder().start().close();
        }
    }

    @Test
    void anOldSlf4jFailsTheStart() throws Exception {
        Path old = Files.writeString(folder.resolve("Logger.java"), "package org.slf4j; public interface Logger {}");
        ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), old.toString());
        String path = folder + File.pathSeparator + System.getProperty("java.class.path");
        assertThat(Jvm.run(1, "-cp", path, Start.class.getName())).contains("jlnet needs slf4j-api 2.0 or later");
    }
}
