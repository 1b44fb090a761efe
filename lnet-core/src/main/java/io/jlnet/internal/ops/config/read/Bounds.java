package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.FileLocation;

/** How much a configuration may hold, so that no file can take long to read or fill the memory. */
public final class Bounds {
    /** The limits that cost memory suit a heap of 256 MiB, and grow up to four times with a larger one. */
    private static final int SCALE =
            (int) Math.max(1, Math.min(4, Runtime.getRuntime().maxMemory() / (240 << 20)));

    /** The total size of the files that are read together. */
    public static final int BYTES = 32 << 20;

    public static final int FILES = 1024;

    /** The length of one key or value. */
    public static final int CHARACTERS = 64 << 10;

    static final int LINE = 4 << 20;
    static final int DEPTH = 16;
    static final int ANCHORS = 16_384;

    /** Keys and values of a YAML file, with each alias counted as what it stands for. */
    public static final int VALUES = SCALE * 1_000_000;

    /** The total length of those keys and values. */
    static final int TEXT = SCALE * (8 << 20);

    /** The total length of the NIDs and ranges in rules, which take a hundred times as much memory once parsed. */
    static final int RULE_TEXT = SCALE * (256 << 10);

    static final int INTERFACES = 1024;
    static final int ROUTES = 8192;
    static final int RULES = 1024;
    static final int PEER_NIDS = SCALE * 65_536;

    /** The entries of one list. The longest useful list is that of the peers. */
    static final int ENTRIES = PEER_NIDS;

    static final int PROBED_NIDS = 1024;

    /** The NIDs that one range expands to. */
    static final int RANGE = 1024;

    private Bounds() {}

    static void require(FileLocation location, long count, int most, String what) {
        if (count > most) {
            throw location.error("more than the limit of " + most + " " + what);
        }
    }
}
