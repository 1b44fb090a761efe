package io.jlnet.cli;

import io.jlnet.cli.internal.command.Dispatcher;
import io.jlnet.cli.internal.command.Prompt;
import io.jlnet.cli.internal.log.LogSetup;
import io.jlnet.cli.internal.node.HaltOnFailure;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** The {@code jlnetctl} program. */
public final class Main {
    private Main() {}

    /** Runs one command, or those on standard input, and ends the process with the status. */
    public static void main(String[] args) {
        LogSetup.quietUnlessAsked();
        PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
        PrintWriter err = new PrintWriter(System.err, false, StandardCharsets.UTF_8);
        Thread.currentThread().setUncaughtExceptionHandler(new HaltOnFailure());
        System.exit(Prompt.isAskedFor(args) ? Prompt.onStandardInput(args, out, err) : run(args, out, err));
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
