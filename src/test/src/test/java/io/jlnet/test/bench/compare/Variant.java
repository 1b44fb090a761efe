package io.jlnet.test.bench.compare;

import io.jlnet.test.bench.load.Settings;
import io.jlnet.test.guest.GrpcPrograms;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A build of jlnet and how it is set up.
 *
 * @param tree a built checkout, or null for this one
 * @param words JVM options, which begin with a dash, and {@link Settings}
 * @param joins the rows in which it is a rival
 */
record Variant(String name, Path tree, List<String> words, Predicate<Row> joins) {
    Variant(String name, Path tree, List<String> words) {
        this(name, tree, words, row -> true);
    }

    static Variant of(String... words) {
        return new Variant("jlnet", null, List.of(words));
    }

    /** Reads {@code NAME:WORD,WORD}. */
    static Variant parse(String text) {
        if (!text.matches("[\\w-]+:.+")) {
            throw new IllegalArgumentException("a variant is NAME:SETTING=VALUE,-Dproperty=value, not " + text);
        }
        String[] parts = text.split(":", 2);
        List<String> words = List.of(parts[1].split(",", -1));
        new Settings(words.stream().filter(word -> !word.startsWith("-")).toList()).check();
        return new Variant(parts[0], null, words);
    }

    /** Turns a setting for a card off. It may be spelt as in a file, a command or the API. */
    static Variant without(String spelling) {
        String setting = RdmaRows.SWITCHES.stream()
                .filter(each -> each.replace("_", "").equalsIgnoreCase(spelling.replaceAll("[-_]", "")))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("--switch takes all, or some of " + RdmaRows.SWITCHES));
        return new Variant("no-" + setting, null, List.of(setting + "=false"), row -> RdmaRows.affects(setting, row));
    }

    /** Builds a commit into the user's cache, unless it is there. */
    static Path build(String revision, Side side) throws IOException {
        String unknown = "--against " + revision
                + " is neither a built checkout nor a commit in this checkout's git history; --against none runs without it";
        String built = side.run("commit=$(git rev-parse -q --verify " + Side.quote(revision + "^{commit}")
                + ") || { echo " + Side.quote(unknown) + "; exit 1; }\n" + """
                tree=${XDG_CACHE_HOME:-$HOME/.cache}/jlnet/builds/$commit
                if [[ ! -e $tree/built ]]; then
                  rm -rf "$tree"; mkdir -p "$tree"; git archive $commit | tar -xC "$tree"
                  (cd "$tree"; mvn -q -B -Dquick -DskipTests package; touch built)
                fi
                echo; echo "$tree"
                """);
        return Path.of(built.substring(built.lastIndexOf('\n') + 1));
    }

    /** Returns this one, on top of a row's own settings. */
    Variant over(Variant base) {
        List<String> all = new ArrayList<>(base.words);
        all.addAll(words);
        return new Variant(name, tree, all);
    }

    String settings() {
        return words.stream()
                .filter(word -> !word.startsWith("-"))
                .map(Side::quote)
                .collect(Collectors.joining(" "));
    }

    /** Returns the start of a command that runs a class of the benchmark on this build. Guests set the variable. */
    String java(String program, Side side) throws IOException {
        String environment = "";
        List<String> path = new ArrayList<>();
        if (program.startsWith("cost.")) {
            Path root = tree == null ? Side.CHECKOUT : tree;
            side.run("make -s -C " + Side.quote(root.resolve("src/test/null-verbs")));
            environment = "env LD_LIBRARY_PATH=" + Side.quote(root.resolve("src/test/target/null-verbs")) + " ";
            if (tree != null) {
                // Only these reach into jlnet's internals, so they must be the build's own.
                path.add(side.run("own=$(mktemp -dp $work); cd " + Side.quote(tree) + "/src/test/target/test-classes\n"
                        + "cp --parents io/jlnet/test/bench/cost/{NodePair,NullProvider}*.class $own; echo $own"));
            }
        }
        String ours = System.getProperty("java.class.path")
                + (program.endsWith("GrpcLoad") ? ":" + GrpcPrograms.classPath(Side.CHECKOUT) : "");
        if (tree != null) {
            for (String part :
                    List.of("cli/target/jlnetctl.jar", "cli/target/lib/*", "integrations/netty/target/classes")) {
                path.add(tree + "/" + part);
            }
        }
        // gRPC would find the interop suite's OpenCensus, and trace every call.
        Arrays.stream(ours.strip().split(":", -1))
                .filter(entry -> !entry.contains("census") && (tree == null || !isProduct(entry)))
                .forEach(path::add);
        return environment + Side.JAVA + " --enable-native-access=ALL-UNNAMED -Djava.io.tmpdir=${dir:-$work}"
                + " ${JLNET_JAVA_OPTS:--XX:+UseParallelGC} -XX:-UseDynamicNumberOfCompilerThreads "
                + words.stream()
                        .filter(word -> word.startsWith("-"))
                        .map(Side::quote)
                        .collect(Collectors.joining(" "))
                + " -cp " + Side.quote(String.join(":", path));
    }

    private static boolean isProduct(String entry) {
        return Path.of(entry).startsWith(Side.CHECKOUT)
                && !Path.of(entry).startsWith(Side.CHECKOUT.resolve("src/test"));
    }
}
