package io.jlnet.cli.internal.output;

import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.ops.control.text.YamlWriter;
import io.jlnet.internal.runtime.log.Escaping;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Prints results on the standard output, and warnings and error blocks on the standard error. */
public record Printer(PrintWriter out, PrintWriter err, boolean json) {

    /** Prints what a command gave: as JSON if that was asked for, else as lines or as YAML. */
    public void printResult(Reply reply, boolean asLines) {
        if (asLines && !json) {
            for (String line : reply.lines()) {
                progress(line);
            }
        } else if (json || !isEmptyList(reply.result())) {
            print(out, reply.result());
        }
    }

    /** lnetctl prints nothing for no routes, say, and scripts test for that. */
    private static boolean isEmptyList(Map<String, Object> result) {
        return result.size() == 1 && result.containsValue(List.of());
    }

    /** Prints a reply's warnings, and its errors under two headings. Returns the exit status. */
    public int printProblems(Reply reply, String action, String subject) {
        Map<String, Object> problems = Tree.of();
        List<Object> warnings = new ArrayList<>();
        for (String warning : reply.warnings()) {
            warnings.add(Tree.of("descr", warning));
        }
        if (!warnings.isEmpty()) {
            problems.put("warning", warnings);
        }
        List<Object> errors = new ArrayList<>();
        for (Problem error : reply.errors()) {
            errors.add(Tree.of(subject, error.toTree()));
        }
        if (!errors.isEmpty()) {
            problems.put(action, errors);
        }
        print(err, problems);
        // As lnetctl, which returns the negative errno from main.
        return errors.isEmpty() ? 0 : Math.max(1, reply.errors().get(0).errno() & 0xff);
    }

    /** Prints a line for a person at once, unless the output is JSON. */
    public void progress(String line) {
        if (!json) {
            out.println(Escaping.toAscii(line));
            out.flush();
        }
    }

    private void print(PrintWriter to, Map<String, Object> tree) {
        if (!tree.isEmpty()) {
            to.print(text(tree));
            to.flush();
        }
    }

    public String text(Map<String, Object> tree) {
        return json ? JsonWriter.write(tree) + "\n" : YamlWriter.write(tree);
    }
}
