package io.jlnet.internal.ops.control.selftest;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people type them. Every unit is a power of 1,024, as in {@code lst}. */
public final class Sizes {
    private static final Pattern SIZE =
            Pattern.compile("([0-9]{1,9}(?:\\.[0-9]{1,9})?) ?(?:([kmg])(?:i?b)?|b)?", Pattern.CASE_INSENSITIVE);

    private Sizes() {}

    public static long parse(String text) {
        Matcher size = SIZE.matcher(text);
        if (size.matches()) {
            int power = size.group(2) == null ? 0 : "kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
            BigDecimal bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power)));
            if (bytes.stripTrailingZeros().scale() <= 0) {
                return bytes.longValue();
            }
        }
        throw new IllegalArgumentException(
                "a size is a whole number of bytes, such as 4096, 4k or 1MiB; not '" + text + "'");
    }

    public static String format(long bytes) {
        return bytes == 0 || bytes % 1024 != 0
                ? bytes + " B"
                : bytes % (1 << 20) != 0 ? (bytes >> 10) + " KiB" : (bytes >> 20) + " MiB";
    }
}
