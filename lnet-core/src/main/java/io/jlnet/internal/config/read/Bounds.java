package io.jlnet.internal.config.read;

import io.jlnet.internal.config.Place;

/** How much a configuration may hold, so that no file can take long to read or fill the memory. */
public final class Bounds {
    /** Of all the files that are read together. */
    public static final int BYTES = 32 << 20;

    public static final int FILES = 1024;

    /** Of one key or value. */
    static final int CHARACTERS = 64 << 10;

    static final int DEPTH = 16;

    /** Keys and values of a YAML file, with each alias counted as what it stands for. */
    static final int VALUES = 4_000_000;

    static final int INTERFACES = 1024;
    static final int ROUTES = 8192;
    static final int RULES = 1024;
    static final int PEER_NIDS = 262_144;
    static final int PROBED_NIDS = 1024;

    /** What one range stands for. */
    static final int RANGE = 1024;

    private Bounds() {}

    static void require(Place place, long count, int most, String what) {
        if (count > most) {
            throw place.flaw("more than the limit of " + most + " " + what);
        }
    }
}
