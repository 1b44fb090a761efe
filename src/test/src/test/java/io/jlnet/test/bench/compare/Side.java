package io.jlnet.test.bench.compare;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A machine that the benchmark runs commands on, through one lasting shell. All have the checkout at the same path. */
final class Side implements AutoCloseable {
    static final Path CHECKOUT = Path.of("").toAbsolutePath();
    static final String JAVA = quote(Path.of(System.getProperty("java.home"), "bin", "java"));
    private static final String END = "@@end ";

    final String address;
    private final Process shell;
    private final BufferedReader output;

    /** @param command starts a bash there that reads this one's input */
    Side(List<String> command, String address) throws IOException {
        this.address = address;
        shell = new ProcessBuilder(command).redirectErrorStream(true).start();
        output = shell.inputReader(StandardCharsets.UTF_8);
        try {
            // However the benchmark ends, the shell loses its input, and ends what it has started.
            inShell("""
                    exec 2>&1; ulimit -n $(ulimit -Hn); work=$(mktemp -d)
                    trap 'kill -9 $(jobs -p) 2>/dev/null; rm -r $work' EXIT
                    """ + "cd " + quote(CHECKOUT));
        } catch (IOException e) {
            throw new IOException(
                    "'" + String.join(" ", command) + "' gives no shell in the checkout " + e.getMessage(), e);
        }
    }

    static Side local(String address) throws IOException {
        return new Side(List.of("bash"), address);
    }

    /** Returns what a script prints, or throws with that if it fails. */
    String run(String script) throws IOException {
        return inShell("(set -e\n" + script + "\n) </dev/null");
    }

    /** As {@link #run}, but the script's jobs and variables last. */
    String inShell(String script) throws IOException {
        try {
            shell.getOutputStream()
                    .write((script + "\nprintf '\\n" + END + "%d\\n' $?\n").getBytes(StandardCharsets.UTF_8));
            shell.getOutputStream().flush();
        } catch (IOException expected) {
            // The shell has ended, and what it printed says more than a broken pipe.
        }
        StringBuilder text = new StringBuilder();
        String line = output.readLine();
        for (; line != null && !line.startsWith(END); line = output.readLine()) {
            text.append(line).append('\n');
        }
        if (!(END + 0).equals(line)) {
            String silent = line == null ? "the shell has ended" : script;
            throw new IOException("on " + address + ": "
                    + (text.toString().isBlank() ? silent : text.toString().strip()));
        }
        return text.toString().strip();
    }

    boolean isLoopback() {
        return address.startsWith("127.");
    }

    static String quote(Object word) {
        return "'" + word.toString().replace("'", "'\\''") + "'";
    }

    /** Returns the number that a pattern's first group finds last in a program's output. */
    static double number(String output, String pattern) throws IOException {
        return Pattern.compile(pattern, Pattern.MULTILINE)
                .matcher(output)
                .results()
                .map(found -> Double.parseDouble(found.group(1)))
                .reduce((first, second) -> second)
                .orElseThrow(() -> new IOException("no '" + pattern + "' in:\n" + output));
    }

    /** Reads words such as {@code key 1.5 other 2}. */
    static Map<String, Double> figures(String output) {
        Map<String, Double> figures = new HashMap<>();
        Pattern.compile("(\\w+) (-?[0-9][-0-9.E]*)")
                .matcher(output)
                .results()
                .forEach(found -> figures.put(found.group(1), Double.valueOf(found.group(2))));
        return figures;
    }

    @Override
    public void close() throws IOException {
        shell.getOutputStream().close();
    }
}
