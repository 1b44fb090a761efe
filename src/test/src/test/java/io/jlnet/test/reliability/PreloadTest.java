package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.jlnet.Streams;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.Progress;
import io.jlnet.test.embed.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A static initialiser that meets a full heap breaks its class for good. To mend a failure here, see {@code Preload}. */
@Tag("slow")
class PreloadTest {
    /** What only commands and the opening of a real device use. */
    private static final String OFF_THE_DATA_PATH =
            "io\\.jlnet\\.(cli|example|micrometer|netty|shim|o2ib\\.internal\\.jnr"
                    + "|internal\\.(ops|host|driver\\.inprocess|node\\.metrics))\\..*|.*\\.cause\\.Kernel\\w*";

    public static void main(String[] args) throws IOException {
        Streams.of(new TestNetwork(1).node("10.0.0.1@tcp").start());
        new EchoPair("tcp", Progress.THREAD, null);
        new EchoPair("o2ib", Progress.THREAD, null);
    }

    @Test
    void trafficInitialisesNoClass(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("log");
        Jvm.run(0, "-Xlog:class+init=info:file=" + log + "::filecount=0", PreloadTest.class.getName());
        String initialised = Files.readString(log);
        List<String> withInitialiser = new ClassFileImporter()
                        .withImportOption(at -> !at.contains("/test-classes/") && !at.contains("-tests.jar"))
                        .importPackages("io.jlnet")
                        .stream()
                        .filter(type -> type.getStaticInitializer().isPresent())
                        .map(JavaClass::getName)
                        .filter(name -> !name.matches(OFF_THE_DATA_PATH))
                        .toList();

        assertThat(withInitialiser).hasSizeGreaterThan(100);
        assertThat(withInitialiser)
                .filteredOn(name -> !initialised.contains("Initializing '" + name.replace('.', '/') + "'"))
                .isEmpty();
    }
}
