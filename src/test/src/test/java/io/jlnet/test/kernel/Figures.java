package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads figures out of what the tools print. */
final class Figures {
    private Figures() {}

    /** Returns the number that follows the first match of a pattern. */
    static double number(String text, String before) {
        Matcher found = Pattern.compile(before + "([0-9.]+)").matcher(text);
        assertThat(found.find()).as("%s in %s", before, text).isTrue();
        return Double.parseDouble(found.group(1));
    }
}
