package io.jlnet.test.bench.compare;

import io.jlnet.lnet.LnetException;
import io.jlnet.test.bench.compare.Row.Rival;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;

/** Measures rows. In each round their programs start and warm up once, and then take turns in short slices. */
final class Plan {
    private static final int LEAST_WARM_UP_MILLIS = 400;

    private static final int QUIET_SLICES = 3;
    private static final double QUIET_COMPILERS = 0.03;
    private static final Pattern LACKS_API =
            Pattern.compile("NoClassDefFoundError|ClassNotFoundException|NoSuch(Method|Field)Error|is no setting of");

    final List<Row> measured = new ArrayList<>();
    boolean hasFailed;
    private final Random turns = new Random(1);
    private final int rounds;
    private final int mostWarmUpSeconds;
    private final List<String> only;
    private final List<Variant> variants;
    private final String attach;

    /** With no names in {@code only}, all rivals run. The script to attach may be null. */
    Plan(int rounds, int mostWarmUpSeconds, List<String> only, List<Variant> variants, String attach) {
        this.rounds = rounds;
        this.mostWarmUpSeconds = mostWarmUpSeconds;
        this.only = only;
        this.variants = variants;
        this.attach = attach;
    }

    /** Rows that follow each other may share programs, which then go on running. */
    void measure(List<Row> rows, int slices, int millis) throws IOException {
        Map<List<Object>, Program> shared = new HashMap<>();
        rows.forEach(row -> chooseRivals(row, shared));
        measured.addAll(rows);
        for (int round = 1; round <= rounds; round++) {
            for (int i = 0; i < rows.size(); i++) {
                Row row = rows.get(i);
                List<Rival> next = i + 1 < rows.size() ? rows.get(i + 1).rivals : List.of();
                long start = System.nanoTime();
                System.err.print(row.name + ", round " + round + " of " + rounds + ":");
                try {
                    measure(row, row.isOneShot ? 1 : slices, millis);
                } catch (IOException e) {
                    // The other rows are still worth their time.
                    System.err.println(" " + diagnosis(e));
                    row.notes.add(
                            "**failed**: " + diagnosis(e).lines().findFirst().orElse(""));
                    hasFailed = true;
                    next = List.of();
                } finally {
                    List<Rival> kept = next;
                    for (Rival rival : row.rivals) {
                        if (kept.stream().noneMatch(other -> other.program == rival.program)) {
                            rival.program.stop();
                        }
                    }
                    System.err.println(" " + secondsSince(start) + " s in all");
                }
            }
        }
    }

    /** An LnetException names its cause and the fix, which a stack trace would bury. */
    static String diagnosis(IOException failure) {
        String text = failure.getMessage();
        String prefix = LnetException.class.getName() + ": ";
        return text.contains(prefix) ? text.replace(prefix, "").replaceAll("\n(\t|Caused by: ).*", "") : text;
    }

    /** Returns a line for each row with the rivals that would run, and below it those that cannot. */
    String list(List<Row> rows) {
        StringBuilder text = new StringBuilder();
        for (Row row : rows) {
            List<String> skipped = List.copyOf(row.notes);
            chooseRivals(row, new HashMap<>());
            text.append(row.name + ": "
                    + row.rivals.stream().map(rival -> rival.name).toList() + "\n");
            skipped.forEach(note -> text.append("  " + note + "\n"));
        }
        return text.toString();
    }

    /** Each variant does what the row's first rival does. */
    private void chooseRivals(Row row, Map<List<Object>, Program> shared) {
        Rival first = row.rivals.get(0);
        for (Variant variant : variants) {
            if (!variant.joins().test(row)) {
                continue;
            }
            Rival rival;
            if (first.program instanceof JavaProgram ours) {
                Program program = shared.computeIfAbsent(
                        List.of(ours, variant), key -> new JavaProgram(ours.spec, variant.over(ours.variant)));
                rival = row.add(variant.name(), "jlnet, " + variant.name(), program, first.work);
                rival.warmUpWork = first.warmUpWork;
                rival.isOptional = true;
                if (variant.tree() == null) {
                    row.target(rival, Double.NaN, first);
                    // A variant is also held to all that jlnet is.
                    for (Row.Target target : List.copyOf(row.targets)) {
                        if (target.ours() == first && !Double.isNaN(target.bound())) {
                            row.target(target.figure(), rival, target.bound(), target.theirs());
                        }
                    }
                } else {
                    row.target(first, row.againstRelease, rival);
                }
            } else if (only.isEmpty() || only.contains(variant.name())) {
                row.skip(variant.name(), "this row has no variants");
            }
        }
        if (!only.isEmpty()) {
            List<String> others = row.rivals.stream()
                    .map(rival -> rival.name)
                    .filter(name -> !only.contains(name))
                    .toList();
            row.rivals.removeIf(rival -> others.contains(rival.name));
            if (!others.isEmpty()) {
                row.skip(String.join(", ", others), "not in --only");
            }
        }
    }

    private void measure(Row row, int slices, int millis) throws IOException {
        for (Rival rival : List.copyOf(row.rivals)) {
            try {
                rival.program.start();
                if (rival.program instanceof JavaProgram) {
                    warmUp(row, rival, Math.max(millis, LEAST_WARM_UP_MILLIS));
                }
            } catch (IOException e) {
                if (!rival.isOptional) {
                    throw new IOException(rival.name + ", " + e.getMessage(), e);
                }
                rival.program.stop();
                row.rivals.remove(rival);
                row.skip(
                        rival.name,
                        "it failed " + diagnosis(e).lines().findFirst().orElse(""));
                // Another build may lack the API that a row uses, which is no fault.
                hasFailed |= !(rival.program instanceof JavaProgram java
                        && java.variant.tree() != null
                        && LACKS_API.matcher(e.getMessage()).find());
            }
        }
        attach(row, "start");
        List<Rival> order = new ArrayList<>(row.rivals);
        Map<Rival, List<Map<String, Double>>> results = new HashMap<>();
        for (int i = 0; i < slices; i++) {
            for (Rival rival : order) {
                results.computeIfAbsent(rival, key -> new ArrayList<>()).add(rival.program.slice(rival.work, millis));
            }
            // Not a rotation, in which a rival always inherits the caches and the CPUs of the same other.
            Collections.shuffle(order, turns);
        }
        attach(row, "stop");
        results.forEach((rival, figures) -> rival.rounds.add(figures));
    }

    private void warmUp(Row row, Rival rival, int millis) throws IOException {
        long start = System.nanoTime();
        String state = " warm in ";
        for (int quiet = 0; quiet < QUIET_SLICES; ) {
            Map<String, Double> figures = rival.program.slice(rival.warmUpWork, millis);
            quiet = figures.get("jit") < QUIET_COMPILERS * figures.get("cpu") ? quiet + 1 : 0;
            if (quiet < QUIET_SLICES && secondsSince(start) >= mostWarmUpSeconds) {
                row.notes.add("the JIT of " + rival.name + " was still at work after the warm-up");
                state = " still compiling after ";
                break;
            }
        }
        if (!rival.warmUpWork.equals(rival.work)) {
            rival.program.slice(rival.work, millis);
        }
        System.err.print(" " + rival.name + state + secondsSince(start) + " s,");
    }

    private void attach(Row row, String step) throws IOException {
        Set<Program> done = new HashSet<>();
        for (Rival rival : row.rivals) {
            if (attach != null && done.add(rival.program)) {
                rival.program.attach(attach + " " + step + " " + row.name + " " + rival.name);
            }
        }
    }

    private static long secondsSince(long start) {
        return Math.round((System.nanoTime() - start) / 1e9);
    }
}
