package io.jlnet.internal.ops.config;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.function.Supplier;

/** A line of a file, for messages. */
public record FileLocation(String file, int line) {
    /** For entries that come from a running node, and not from a file. */
    public static final FileLocation NONE = new FileLocation("", 0);

    private static final int MAX_MESSAGE_LENGTH = 600;

    /** An error in a file. Its message already begins with the location. */
    public static final class BadFileException extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        private BadFileException(String message) {
            super(message);
        }
    }

    /** Prefixes a message with this location, and truncates one that quotes much of the file. */
    public String prefix(String message) {
        String brief =
                message.length() > MAX_MESSAGE_LENGTH ? message.substring(0, MAX_MESSAGE_LENGTH) + "..." : message;
        return equals(NONE) ? brief : this + ": " + brief;
    }

    public BadFileException error(String cause) {
        return new BadFileException(prefix(cause));
    }

    public LnetException refusal(Reason reason, String cause) {
        return new LnetException(reason, prefix(cause));
    }

    public LnetException wrap(LnetException failure) {
        return new LnetException(failure.reason(), prefix(String.valueOf(failure.getMessage())), failure);
    }

    /** Runs a parser or a range check, and adds this location to its error. */
    public <T> T check(Supplier<T> work) {
        try {
            return work.get();
        } catch (BadFileException e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw error(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
