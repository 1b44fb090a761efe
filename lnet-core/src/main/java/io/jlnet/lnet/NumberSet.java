package io.jlnet.lnet;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One part of an address in a {@link NidList}: a number, {@code *}, or ranges such as {@code [1,4-7,10-20/2]}. */
final class NumberSet {
    private static final Pattern RANGE = Pattern.compile("\\s*(\\w+)\\s*(?:-\\s*(\\w+)\\s*(?:/\\s*(\\w+)\\s*)?)?");

    private record Range(long low, long high, long stride) {}

    private final List<Range> ranges;

    private NumberSet(List<Range> ranges) {
        this.ranges = ranges;
    }

    static NumberSet between(long low, long high) {
        return new NumberSet(List.of(new Range(low, high, 1)));
    }

    static NumberSet parse(String text, long max) {
        if (text.equals("*")) {
            return between(0, max);
        }
        if (!text.startsWith("[") || !text.endsWith("]")) {
            long number = number(text, max);
            return between(number, number);
        }
        return new NumberSet(Arrays.stream(text.substring(1, text.length() - 1).split(",", -1))
                .map(range -> range(range, max))
                .toList());
    }

    private static Range range(String text, long max) {
        Matcher range = RANGE.matcher(text);
        if (!range.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not n, low-high or low-high/stride");
        }
        long low = number(range.group(1), max);
        long high = range.group(2) == null ? low : number(range.group(2), max);
        long stride = range.group(3) == null ? 1 : number(range.group(3), 0xffff_ffffL);
        if (low > high || stride == 0) {
            throw new IllegalArgumentException("the range '" + text + "' does not go upward");
        }
        return new Range(low, high, stride);
    }

    /** As in the kernel, {@code 0x} starts a hexadecimal number and {@code 0} an octal one. */
    static long number(String text, long max) {
        if (!text.matches("0[xX]\\p{XDigit}{1,15}|0[0-7]{0,15}|[1-9][0-9]{0,15}")) {
            throw new IllegalArgumentException("'" + text + "' is not a number");
        }
        long number = Long.decode(text);
        if (number > max) {
            throw new IllegalArgumentException(text + " is above " + max);
        }
        return number;
    }

    boolean contains(long number) {
        for (Range range : ranges) {
            if (number >= range.low && number <= range.high && (number - range.low) % range.stride == 0) {
                return true;
            }
        }
        return false;
    }

    /**
     * Visits the numbers as written, repeats included, until the visitor returns false, and returns whether it saw them
     * all.
     */
    boolean visit(LongPredicate visitor) {
        for (Range range : ranges) {
            for (long number = range.low; number <= range.high; number += range.stride) {
                if (!visitor.test(number)) {
                    return false;
                }
            }
        }
        return true;
    }
}
