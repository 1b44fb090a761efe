package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.FileLocation;

/** How much a configuration may hold, so that no file can take long to read or fill the memory. */
public final class Bounds {
    /** What costs memory is bounded for a heap of 256 MiB, and may be up to four times that in a larger one. */
    private static final int SCALE =
            (int) Math.max(1, Math.min(4, Runtime.getRuntime().maxMemory() / (240 << 20)));

    /** Of all the files that are read together. */
    public static final int BYTES = 32 << 20;

    public static final int FILES = 1024;

    /** Of one key or value. */
    public static final int CHARACTERS = 64 << 10;

    static final int LINE = 4 << 20;
    static final int DEPTH = 16;
    static final int ANCHORS = 16_384;

    /** Keys and values of a YAML file, with each alias counted as what it stands for. */
    public static final int VALUES = SCALE * 1_000_000;

    /** Of those keys and values. */
    static final int TEXT = SCALE * (8 << 20);

    /** Of the NIDs and ranges in all rules, which take a hundred times as much once they are parsed. */
    static final int RULE_TEXT = SCALE * (256 << 10);

    static final int INTERFACES = 1024;
    static final int ROUTES = 8192;
    static final int RULES = 1024;
    static final int PEER_NIDS = SCALE * 65_536;

    /** Of one list. None has more use for entries than that of the peers. */
    static final int ENTRIES = PEER_NIDS;

    static final int PROBED_NIDS = 1024;

    /** What one range stands for. */
    static final int RANGE = 1024;

    private Bounds() {}

    static void require(FileLocation place, long count, int most, String what) {
        if (count > most) {
            throw place.flaw("more than the limit of " + most + " " + what);
        }
    }
}
