package io.jlnet.fuzz;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Jazzer's way into the {@link FuzzTest}s. An input's first byte picks one, so that several can share a JVM. */
public final class Fuzzer {
    private static final List<FuzzTest> TARGETS = new ArrayList<>();
    private static final Map<String, long[]> RUNS_AND_ACCEPTED = new TreeMap<>();

    private Fuzzer() {}

    /** Takes the corpus folder, into which it writes the seeds, and then the names of classes. */
    public static void fuzzerInitialize(String[] arguments) throws Exception {
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            var constructor = Class.forName(name).asSubclass(FuzzTest.class).getDeclaredConstructor();
            constructor.setAccessible(true);
            FuzzTest target = constructor.newInstance();
            int count = 0;
            for (byte[] seed : target.seeds()) {
                // Loads and instruments the classes, which is no part of any input's cost.
                target.accepts(seed);
                Files.write(
                        Path.of(arguments[0], name + "-" + count++),
                        Inputs.join(new byte[] {(byte) TARGETS.size()}, seed));
            }
            TARGETS.add(target);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        if (input.length > 0) {
            FuzzTest target = TARGETS.get(Byte.toUnsignedInt(input[0]) % TARGETS.size());
            long[] counts = RUNS_AND_ACCEPTED.computeIfAbsent(target.getClass().getSimpleName(), name -> new long[2]);
            counts[0]++;
            counts[1] += target.check(Arrays.copyOfRange(input, 1, input.length)) ? 1 : 0;
        }
    }

    public static void fuzzerTearDown() {
        RUNS_AND_ACCEPTED.forEach(
                (name, counts) -> System.out.printf("Fuzzed %s: %d inputs, %d accepted%n", name, counts[0], counts[1]));
    }
}
