package io.jlnet.test.baseline;

import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The modules, and the classes of the packages that they export to all. */
class ApiTest {
    private static final Pattern MODULE = Pattern.compile("(?m)^(?:open )?module ([\\w.]+)");
    private static final Pattern DIRECTIVE = Pattern.compile("(exports|requires (?:static )?transitive) ([\\w.]+);");

    @Test
    void isAsRecorded() throws Exception {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> folders = Files.walk(Path.of("../.."), 2)) {
            for (Path module : folders.toList()) {
                if (Files.exists(module.resolve("src/main/java/module-info.java"))) {
                    describeModule(module.resolve("src/main/java"), lines);
                }
            }
        }
        Baseline.STORED.check("api.txt", lines, ApiTest::isNewDuty);
    }

    private static void describeModule(Path sources, List<String> lines) throws Exception {
        String descriptor = Files.readString(sources.resolve("module-info.java"));
        String module =
                MODULE.matcher(descriptor).results().findFirst().orElseThrow().group();
        lines.add(module);
        if (descriptor.contains("NullMarked\n")) {
            lines.add(module + ": @NullMarked");
        }
        for (Matcher directive = DIRECTIVE.matcher(descriptor); directive.find(); ) {
            lines.add(module + ": " + directive.group(1) + " " + directive.group(2));
            if (directive.group(1).equals("exports")) {
                describePackage(sources, directive.group(2), lines);
            }
        }
    }

    private static void describePackage(Path sources, String name, List<String> lines) throws Exception {
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(sources.resolve(name.replace('.', '/')), "[A-Z]*.java")) {
            for (Path file : files) {
                Class<?> type =
                        Class.forName(name + "." + file.getFileName().toString().replace(".java", ""));
                lines.addAll(Declarations.of(type));
            }
        }
    }

    private static boolean isNewDuty(String added, Set<String> recorded) {
        String type = added.split(": ", 2)[0];
        return added.contains(" abstract ") && recorded.contains(type + ": " + Declarations.FOR_USERS);
    }
}
