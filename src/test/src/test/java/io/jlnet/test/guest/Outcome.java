package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

/** How a command ended. */
public record Outcome(int status, String out, String err) {
    /** Returns the standard output of a command that must have succeeded. */
    public String ok() {
        assertThat(status)
                .as("status of a command that printed%n%s%s", out, err)
                .isZero();
        return out;
    }

    /** Returns the standard error of a command that must have failed, without a stack trace. */
    public String failed() {
        assertThat(status)
                .as("status of a command that printed%n%s%s", out, err)
                .isNotZero();
        assertThat(out + err).doesNotContain("\tat ");
        return err;
    }
}
