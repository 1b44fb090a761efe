package io.jlnet.test.baseline;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** The promises that are recorded in a folder of text files; see docs/compatibility.md. Lines are only ever added. */
record Baseline(Path folder, boolean recording) {
    static final Baseline STORED = new Baseline(Path.of("baseline"), Boolean.getBoolean("baseline.record"));

    private static final String RECORD = "run the baseline's tests with -Dbaseline.record=true";

    void check(String name, Collection<String> present) throws IOException {
        check(name, present, (added, recorded) -> false);
    }

    /** Takes a rule on which new lines break what is recorded, as a new duty for users does. */
    void check(String name, Collection<String> present, BiPredicate<String, Set<String>> breaks) throws IOException {
        Path file = folder.resolve(name);
        Set<String> recorded = new TreeSet<>(Files.exists(file) ? Files.readAllLines(file) : List.of());
        Set<String> all = new TreeSet<>(present);
        List<String> lost =
                recorded.stream().filter(line -> !all.contains(line)).toList();
        List<String> added =
                all.stream().filter(line -> !recorded.contains(line)).toList();
        require(!all.isEmpty(), "nothing was found for " + file, List.of());
        require(
                lost.isEmpty(),
                "promises of " + file + " are broken (-), perhaps by what is new (+)",
                Stream.concat(lost.stream().map("- "::concat), added.stream().map("+ "::concat))
                        .toList());
        List<String> breaking =
                added.stream().filter(line -> breaks.test(line, recorded)).toList();
        require(breaking.isEmpty(), "these additions break what " + file + " promises", breaking);
        if (!added.isEmpty()) {
            require(recording, "to promise these in " + file + " for good, " + RECORD, added);
            Files.createDirectories(folder);
            Files.write(file, all);
        }
    }

    /** Returns the texts of {@code NAME-1.SUFFIX} and so on, one of which must be what this release writes. */
    List<String> samples(String name, String suffix, String present) throws IOException {
        List<String> stored = new ArrayList<>();
        Path file = folder.resolve(name + "-1" + suffix);
        while (Files.exists(file)) {
            stored.add(Files.readString(file));
            file = folder.resolve(name + "-" + (stored.size() + 1) + suffix);
        }
        if (!stored.contains(present)) {
            require(recording, "to store this as " + file + ", " + RECORD, List.of(present));
            Files.createDirectories(folder);
            Files.writeString(file, present);
            stored.add(present);
        }
        return stored;
    }

    private static void require(boolean holds, String message, List<String> lines) {
        if (!holds) {
            throw new AssertionError(message + ":\n" + String.join("\n", lines));
        }
    }
}
