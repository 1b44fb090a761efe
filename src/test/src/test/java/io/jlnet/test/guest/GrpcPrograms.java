package io.jlnet.test.guest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Starts programs of the module src/test/grpc, which has a class path of its own and is built before this one. */
public final class GrpcPrograms {
    private GrpcPrograms() {}

    public static String classPath(Path checkout) throws IOException {
        Path target = checkout.resolve("src/test/grpc/target");
        if (!Files.exists(target.resolve("classpath"))) {
            throw new IOException("src/test/grpc is not built; run `mvn package -DskipTests`");
        }
        return target.resolve("grpc-tests.jar") + ":" + Files.readString(target.resolve("classpath"));
    }

    /** Returns the shell words that run one. */
    public static String java(Path checkout, String options, String name) throws IOException {
        return String.join(
                " ",
                Guest.quote(Path.of(System.getProperty("java.home"), "bin", "java")),
                "--enable-native-access=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED",
                options,
                "-cp",
                Guest.quote(classPath(checkout)),
                "io.jlnet.test.grpc." + name);
    }
}
