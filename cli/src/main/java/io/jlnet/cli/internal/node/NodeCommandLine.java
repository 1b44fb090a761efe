package io.jlnet.cli.internal.node;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The command that starts a {@link BackgroundNode} with this process's Java and classes. */
final class NodeCommandLine {
    private NodeCommandLine() {}

    static List<String> of(Path socket) {
        List<String> command = new ArrayList<>();
        // In a session of its own, the node outlives the terminal and does not get its Ctrl-C.
        Stream.of("/usr/bin/setsid", "/bin/setsid")
                .filter(setsid -> Files.isExecutable(Path.of(setsid)))
                .findFirst()
                .ifPresent(command::add);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:-UsePerfData", "-Xms8m"));
        String options = System.getenv("JLNET_JAVA_OPTS");
        if (options != null && !options.isBlank()) {
            command.addAll(List.of(options.strip().split("\\s+")));
        }
        command.addAll(List.of("-cp", classPath(), BackgroundNode.class.getName(), socket.toString()));
        return command;
    }

    private static String classPath() {
        Path own = ownCode();
        if (own != null && Files.isRegularFile(own) && Files.isDirectory(own.resolveSibling("lib"))) {
            return own.toString(); // Its manifest names the rest.
        }
        boolean modular = NodeCommandLine.class.getModule().isNamed();
        return Stream.of(System.getProperty(modular ? "jdk.module.path" : "java.class.path", "")
                        .split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath())
                .map(entry -> modular && Files.isDirectory(entry)
                        ? entry + File.pathSeparator + entry.resolve("*")
                        : entry.toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static @Nullable Path ownCode() {
        CodeSource source = NodeCommandLine.class.getProtectionDomain().getCodeSource();
        try {
            return source == null ? null : Path.of(source.getLocation().toURI());
        } catch (URISyntaxException e) {
            return null;
        }
    }
}
