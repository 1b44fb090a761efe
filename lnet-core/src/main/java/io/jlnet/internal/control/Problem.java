package io.jlnet.internal.control;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.nio.file.FileSystemException;
import java.util.Map;

/** One entry of an error block. {@code errno} is negative, as lnetctl prints it. */
public record Problem(int errno, String descr, String cause) {
    public static Problem of(Reason reason, String descr) {
        return new Problem(-reason.errno(), descr, reason.code());
    }

    /** The one cause that only a client meets. Its errno is ENETDOWN, as lnetctl's is before {@code lnet configure}. */
    public static Problem noNode(String descr) {
        return new Problem(-100, descr, "no-node");
    }

    /** Describes whatever a command threw. */
    public static Problem of(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof LnetException known) {
            return of(known.reason(), message);
        }
        if (failure instanceof IllegalArgumentException) {
            return of(Reason.BAD_ARGUMENT, message);
        }
        boolean explained = failure instanceof FileSystemException file && file.getReason() != null;
        return of(Reason.SYSTEM_ERROR, explained ? message : failure.toString());
    }

    /** Returns this problem with what was being tried in front. */
    public Problem during(String attempt) {
        return new Problem(errno, attempt + ": " + descr, cause);
    }

    public Map<String, Object> toTree() {
        return Tree.of("errno", errno, "descr", descr, "cause", cause);
    }
}
