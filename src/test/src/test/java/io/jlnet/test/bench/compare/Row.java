package io.jlnet.test.bench.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One kind of work, the rivals that do it, and what is asked of them. The first rival is jlnet. */
final class Row {
    /** One program at one work, and the figures of its slices in each round. */
    static final class Rival {
        final String name;
        final String label;
        final Program program;
        final String work;
        final List<List<Map<String, Double>>> rounds = new ArrayList<>();
        String warmUpWork;
        /** Another build or setting, which may be unable to do the work. */
        boolean isOptional;

        Rival(String name, String label, Program program, String work) {
            this.name = name;
            this.label = label;
            this.program = program;
            this.work = work;
            warmUpWork = work;
        }
    }

    /** A figure of ours, or its ratio to theirs unless that is null. The bound is NaN if there is no target. */
    record Target(Figure figure, Rival ours, double bound, Rival theirs) {}

    final String name;
    final String title;
    final int size;
    final Figure figure;
    final List<Rival> rivals = new ArrayList<>();
    final List<Target> targets = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    /** Its programs start afresh and give one result in each round. */
    boolean isOneShot;
    /** The target against another commit, if any. */
    double againstRelease = Double.NaN;

    /** The size is the bytes of an operation, or 0 if CPU time for each would mean nothing. */
    Row(String name, String title, int size, Figure figure) {
        this.name = name;
        this.title = title;
        this.size = size;
        this.figure = figure;
    }

    Rival add(String name, String label, Program program, String work) {
        rivals.add(new Rival(name, label, program, work));
        return rivals.get(rivals.size() - 1);
    }

    Rival add(String name, String label, Program program) {
        return add(name, label, program, "");
    }

    /** Returns a rival that cannot run, and says why in the report. */
    Rival skip(String name, String reason) {
        notes.add("skipped " + name + ": " + reason);
        return new Rival(name, name, null, "");
    }

    /** A speed must be at least the bound, and a cost at most that. */
    void target(Figure what, Rival ours, double bound, Rival theirs) {
        targets.add(new Target(what, ours, bound, theirs));
    }

    void target(Rival ours, double bound, Rival theirs) {
        target(figure, ours, bound, theirs);
    }
}
