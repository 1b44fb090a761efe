package io.jlnet.internal.ops.config;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.function.Supplier;

/** A line of a file, for messages. */
public record FileLocation(String file, int line) {
    /** Of what comes from a node, and not from a file. */
    public static final FileLocation NONE = new FileLocation("", 0);

    private static final int LONGEST_MESSAGE = 600;

    /** A fault that names its place already. */
    public static final class Flaw extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        private Flaw(String message) {
            super(message);
        }
    }

    /** Puts this place before a message, and cuts one short that quotes much of the file. */
    public String say(String message) {
        String brief = message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) + "..." : message;
        return equals(NONE) ? brief : this + ": " + brief;
    }

    public Flaw flaw(String cause) {
        return new Flaw(say(cause));
    }

    public LnetException refusal(Reason reason, String cause) {
        return new LnetException(reason, say(cause));
    }

    public LnetException blame(LnetException failure) {
        return new LnetException(failure.reason(), say(String.valueOf(failure.getMessage())), failure);
    }

    /** Returns what a parser or a range check gives, or blames its complaint on this place. */
    public <T> T check(Supplier<T> work) {
        try {
            return work.get();
        } catch (Flaw e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw flaw(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
