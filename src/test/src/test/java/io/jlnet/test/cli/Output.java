package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a command printed, and its exit status. */
record Output(int status, String out, String err) {
    /** Asserts success without a warning, and returns the standard output. */
    String ok() {
        assertThat(err).isEmpty();
        assertThat(status).as(out).isZero();
        return out;
    }

    /** Asserts one error block with these details and nothing else, and the exit status that goes with its errno. */
    void failed(String cause, String... details) {
        Matcher block = Pattern.compile(
                        "\\w+:\n    - \\w+:\n {10}errno: -(\\d+)\n {10}descr: \"([ -~]+)\"\n {10}cause: (\\S+)\n"
                                + "(?: {10}evidence: \"[ -~]+\"\n)?(?: {10}fix: \"[ -~]+\"\n)?")
                .matcher(err);
        assertThat(block.matches()).as("an error block in %s", this).isTrue();
        assertThat(block.group(3)).as(err).isEqualTo(cause);
        assertThat(err).contains(details);
        if (!cause.equals("bad-argument")) {
            assertThat(err).contains(" fix: ");
        }
        assertThat(status).isEqualTo(256 - Integer.parseInt(block.group(1)));
        assertThat(out).isEmpty();
    }
}
