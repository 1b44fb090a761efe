package io.jlnet.cli.internal.command;

import io.jlnet.cli.internal.output.Printer;
import io.jlnet.cli.internal.output.Terminal;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Reason;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** lctl's prompt: one command a line, until the input ends. A script also ends at its first failure. */
public final class Prompt {
    private static final int MAX_LINE_LENGTH = 64 * 1024;
    private static final Set<String> TAKING_NET =
            Set.of("conn_list", "peer_list", "disconnect", "add_route", "del_route");

    private final List<String> common;
    private final Printer printer;
    private @Nullable Net net;

    /** The common options go with every command. */
    Prompt(List<String> common, PrintWriter out, PrintWriter err) {
        this.common = common;
        this.printer = new Printer(out, err, common.contains("--json"));
    }

    /** Returns whether a command line has nothing but the options that every command takes. */
    public static boolean isAskedFor(String[] args) {
        int at = 0;
        while (at < args.length
                && (args[at].equals("--json") || args[at].equals("--socket") || args[at].equals("--node"))) {
            at += args[at].equals("--json") ? 1 : 2;
        }
        return at == args.length;
    }

    public static int onStandardInput(String[] args, PrintWriter out, PrintWriter err) {
        Reader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.setIn(new UnavailableInput());
        return new Prompt(List.of(args), out, err).run(input, Terminal.isOn(0));
    }

    /** Stands in for the standard input, part of which the prompt has read ahead. */
    private static final class UnavailableInput extends InputStream {
        @Override
        public int read() throws IOException {
            throw new LnetException(Reason.BAD_ARGUMENT, "the standard input holds the commands; name a file");
        }

        @Override
        public int read(byte[] into, int at, int length) throws IOException {
            return read();
        }
    }

    /** Returns the status of the command that failed a script, or else 0. */
    int run(Reader input, boolean interactive) {
        try {
            while (true) {
                if (interactive) {
                    printer.out().print(Program.NAME + " > ");
                    printer.out().flush();
                }
                String line = readLine(input);
                if (line == null || Set.of("quit", "exit").contains(line.strip())) {
                    return 0;
                }
                int status = execute(line);
                if (status != 0 && !interactive) {
                    return status;
                }
            }
        } catch (IOException e) {
            return report(e);
        }
    }

    private static @Nullable String readLine(Reader input) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c; (c = input.read()) != '\n'; line.append((char) c)) {
            if (c < 0) {
                return line.isEmpty() ? null : line.toString();
            }
            if (line.length() == MAX_LINE_LENGTH) {
                throw new LnetException(
                        Reason.BAD_ARGUMENT, "a line is longer than " + MAX_LINE_LENGTH + " characters");
            }
        }
        return line.toString();
    }

    private int execute(String line) {
        try {
            List<String> words = split(line);
            if (words.isEmpty()) {
                return 0;
            }
            return choosesNet(words) ? chooseNet(words) : dispatch(words);
        } catch (IllegalArgumentException e) {
            return report(e);
        }
    }

    /** Quotes keep a word together, and {@code #} begins a comment. Nothing is expanded. */
    private static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        char quote = 0;
        for (int i = 0; i <= line.length(); i++) {
            char c = i < line.length() ? line.charAt(i) : ' ';
            if (quote == 0 && Character.isWhitespace(c)) {
                if (word != null) {
                    words.add(word.toString());
                }
                word = null;
            } else if (word == null && c == '#') {
                break;
            } else {
                word = word == null ? new StringBuilder() : word;
                if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                    quote = quote == 0 ? c : 0;
                } else {
                    word.append(c);
                }
            }
        }
        if (quote != 0) {
            throw new IllegalArgumentException("a quote is not closed");
        }
        return words;
    }

    /** lctl also takes {@code net o2ib}, which must be distinguished from lnetctl's {@code net show}. */
    private static boolean choosesNet(List<String> words) {
        return (words.get(0).equals("network")
                        && (words.size() == 1 || !words.get(1).matches("up|down|(un)?configure|help|-.*")))
                || (words.get(0).equals("net")
                        && words.size() == 2
                        && words.get(1).matches("(?i)(tcp|o2ib|lo)[0-9]*"));
    }

    private int chooseNet(List<String> words) {
        if (words.size() != 2) {
            throw new IllegalArgumentException("'network' takes up, down or one net, such as o2ib");
        }
        net = Net.parse(words.get(1));
        return 0;
    }

    private int dispatch(List<String> words) {
        List<String> full = new ArrayList<>(words);
        if (net != null
                && TAKING_NET.contains(words.get(0))
                && words.stream().noneMatch(word -> word.matches("--?n.*"))) {
            full.addAll(List.of("--net", net.toString()));
        }
        full.addAll(common);
        int status = Dispatcher.run(full.toArray(new String[0]), printer.out(), printer.err());
        printer.out().flush();
        return status;
    }

    private int report(Exception failure) {
        return Program.exitStatus(printer.printProblems(Reply.failed(Problem.of(failure)), Program.NAME, "usage"));
    }
}
