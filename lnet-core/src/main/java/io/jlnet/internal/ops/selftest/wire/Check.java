package io.jlnet.internal.ops.selftest.wire;

import org.jspecify.annotations.Nullable;

/** How much of its data the receiver of a bulk transfer verifies. */
public enum Check {
    NONE(1),
    SIMPLE(2),
    FULL(3);

    public final int code;

    Check(int code) {
        this.code = code;
    }

    public static @Nullable Check withCode(int code) {
        return switch (code) {
            case 1 -> NONE;
            case 2 -> SIMPLE;
            case 3 -> FULL;
            default -> null;
        };
    }
}
