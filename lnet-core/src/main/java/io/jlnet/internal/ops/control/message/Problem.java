package io.jlnet.internal.ops.control.message;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.nio.file.FileSystemException;
import java.util.Map;

/** One entry of an error block. {@code errno} is negative, as lnetctl prints it. */
public record Problem(int errno, String descr, Diagnosis diagnosis) {
    public static Problem of(Reason reason, String descr) {
        return new Problem(-reason.errno(), descr, Diagnosis.of(reason));
    }

    public static Problem of(Finding finding) {
        return new Problem(-finding.reason().errno(), finding.descr(), finding.diagnosis());
    }

    public static Problem of(Fault fault) {
        return new Problem(-fault.reason().errno(), fault.detail(), fault.diagnosis());
    }

    /**
     * No node is running, which only a client reports. The errno is ENETDOWN, as lnetctl's is before {@code lnet
     * configure}.
     */
    public static Problem noNode(String descr) {
        String fix = "start a node with 'jlnetctl lnet configure', or name the --socket of one that runs";
        return new Problem(-100, descr, Diagnosis.of("no-node", "", fix));
    }

    /** Describes whatever a command threw. */
    public static Problem of(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof LnetException known) {
            return of(Finding.of(known));
        }
        if (failure instanceof IllegalArgumentException) {
            return of(Reason.BAD_ARGUMENT, message);
        }
        if (failure instanceof OutOfMemoryError) {
            return of(Reason.OUT_OF_MEMORY, failure.toString());
        }
        boolean explained = failure instanceof FileSystemException file && file.getReason() != null;
        return of(Reason.SYSTEM_ERROR, explained ? message : failure.toString());
    }

    /** Returns this problem with the attempted action before its description. */
    public Problem during(String attempt) {
        return new Problem(errno, attempt + ": " + descr, diagnosis);
    }

    public String cause() {
        return diagnosis.cause();
    }

    /** Leaves out the evidence and the fix where there is none. */
    public Map<String, Object> toTree() {
        Map<String, Object> tree = Tree.of("errno", errno, "descr", descr, "cause", cause());
        if (!diagnosis.evidence().isEmpty()) {
            tree.put("evidence", diagnosis.evidence());
        }
        if (!diagnosis.fix().isEmpty()) {
            tree.put("fix", diagnosis.fix());
        }
        return tree;
    }

    /** Reads what {@link #toTree} gave, after its trip through JSON. */
    public static Problem fromTree(Object tree) {
        if (!(tree instanceof Map<?, ?> map
                && map.get("errno") instanceof Long errno
                && map.get("descr") instanceof String descr
                && map.get("cause") instanceof String cause)) {
            throw new IllegalArgumentException("an error lacks its errno, descr or cause");
        }
        String evidence = map.get("evidence") instanceof String text ? text : "";
        String fix = map.get("fix") instanceof String text ? text : "";
        return new Problem(errno.intValue(), descr, Diagnosis.of(cause, evidence, fix));
    }
}
