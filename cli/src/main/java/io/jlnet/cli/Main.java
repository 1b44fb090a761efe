package io.jlnet.cli;

import io.jlnet.cli.internal.command.Dispatcher;
import io.jlnet.cli.internal.log.LogChoice;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** The {@code jlnetctl} program. */
public final class Main {
    private Main() {}

    /** Runs one command and ends the process with its status. */
    public static void main(String[] args) {
        LogChoice.quietUnlessAsked();
        System.exit(run(
                args,
                new PrintWriter(System.out, false, StandardCharsets.UTF_8),
                new PrintWriter(System.err, false, StandardCharsets.UTF_8)));
    }

    /** Runs one command and returns its status. May be called again, and from several threads. */
    public static int run(String[] args, PrintWriter out, PrintWriter err) {
        try {
            return Dispatcher.run(args, out, err);
        } finally {
            out.flush();
            err.flush();
        }
    }
}
