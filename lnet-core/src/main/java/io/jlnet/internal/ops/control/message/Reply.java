package io.jlnet.internal.ops.control.message;

import io.jlnet.internal.ops.control.text.JsonReader;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The result of a command. It failed, wholly or in part, if there are errors.
 *
 * @param result the data, for YAML or JSON
 * @param lines what to print instead of YAML, for the commands that come from lctl
 */
public record Reply(Map<String, Object> result, List<String> lines, List<String> warnings, List<Problem> errors) {
    public static final Reply DONE = of(Map.of());

    public static Reply of(Map<String, Object> result) {
        return new Reply(result, List.of(), List.of(), List.of());
    }

    public static Reply warning(List<String> warnings) {
        return DONE.withWarnings(warnings);
    }

    public static Reply failed(Problem problem) {
        return DONE.withErrors(List.of(problem));
    }

    /** For a command whose wait was cut short. Sets the thread's interrupt status again. */
    public static Reply interrupted() {
        Thread.currentThread().interrupt();
        return failed(Problem.of(Reason.SHUT_DOWN, "the control socket was closed"));
    }

    public Reply withLines(List<String> others) {
        return new Reply(result, others, warnings, errors);
    }

    public Reply withWarnings(List<String> others) {
        return new Reply(result, lines, others, errors);
    }

    public Reply withErrors(List<Problem> others) {
        return new Reply(result, lines, warnings, others);
    }

    public String toJson() {
        return JsonWriter.write(toTree());
    }

    public Map<String, Object> toTree() {
        List<Object> problems = new ArrayList<>();
        for (Problem error : errors) {
            problems.add(error.toTree());
        }
        return Tree.of(
                "version", Request.VERSION, "result", result, "lines", lines, "warnings", warnings, "errors", problems);
    }

    public static Reply fromJson(String json) {
        return fromTree(JsonReader.read(json));
    }

    public static Reply fromJson(Reader json) throws IOException {
        return fromTree(JsonReader.read(json, Long.MAX_VALUE, Long.MAX_VALUE));
    }

    private static Reply fromTree(Map<String, Object> fields) {
        Request.requireVersion(fields);
        Map<String, Object> result = new LinkedHashMap<>();
        if (fields.get("result") instanceof Map<?, ?> given) {
            for (Map.Entry<?, ?> entry : given.entrySet()) {
                result.put(entry.getKey().toString(), entry.getValue());
            }
        }
        List<Problem> errors = new ArrayList<>();
        for (Object error : items(fields, "errors", Object.class)) {
            errors.add(Problem.fromTree(error));
        }
        return new Reply(result, items(fields, "lines", String.class), items(fields, "warnings", String.class), errors);
    }

    private static <T> List<T> items(Map<String, Object> fields, String key, Class<T> type) {
        if (!(fields.get(key) instanceof List<?> given)) {
            throw new IllegalArgumentException("the list of " + key + " is missing");
        }
        List<T> items = new ArrayList<>();
        for (Object item : given) {
            if (!type.isInstance(item)) {
                throw new IllegalArgumentException("one of the " + key + " has the wrong type");
            }
            items.add(type.cast(item));
        }
        return items;
    }
}
