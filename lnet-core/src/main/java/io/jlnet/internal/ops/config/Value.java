package io.jlnet.internal.ops.config;

import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A value as a file gives it, under the key that the file uses. */
public record Value(FileLocation location, String key, String text) {
    private static final Pattern DECIMAL = Pattern.compile("[-+]?[0-9]{1,10}");
    private static final Pattern HEXADECIMAL = Pattern.compile("0x[0-9a-f]{1,8}");
    private static final Set<String> YES = Set.of("true", "yes", "y", "on", "enabled");
    private static final Set<String> NO = Set.of("false", "no", "n", "off", "disabled");

    public String word() {
        return text.toLowerCase(Locale.ROOT);
    }

    /** Reads a whole number. Words for yes and no are 1 and 0, since versions of lnetctl differ in which they print. */
    public int number() {
        String word = word();
        if (YES.contains(word) || NO.contains(word)) {
            return YES.contains(word) ? 1 : 0;
        }
        boolean decimal = DECIMAL.matcher(word).matches();
        if (decimal || HEXADECIMAL.matcher(word).matches()) {
            long number = decimal ? Long.parseLong(word) : Long.decode(word);
            // The kernel prints some -1 without their sign.
            if (number == (int) number || number == 0xffff_ffffL) {
                return (int) number;
            }
        }
        throw location.error(key + " takes a whole number, not '" + text + "'");
    }

    /** As {@link #number}, for a size. */
    public long largeNumber() {
        return text.matches("[0-9]{1,18}") ? Long.parseLong(text) : number();
    }

    public boolean isOn() {
        if (!YES.contains(word()) && !NO.contains(word()) && !text.equals("0") && !text.equals("1")) {
            throw location.error(key + " is true or false, not '" + text + "'");
        }
        return number() == 1;
    }

    public <T> T parse(Function<String, T> parser) {
        return location.check(() -> parser.apply(text));
    }

    public Value with(Object other) {
        return new Value(location, key, other.toString());
    }
}
