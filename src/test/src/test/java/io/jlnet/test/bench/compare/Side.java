package io.jlnet.test.bench.compare;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A machine that the benchmark runs commands on. All have the checkout at the same path.
 *
 * @param shell the words that run a script there, such as {@code ssh host}
 */
record Side(List<String> shell, String address) {
    static final List<String> LOCAL_SHELL = List.of("bash", "-c");
    static final Path CHECKOUT = Path.of("").toAbsolutePath();

    private static final long LIMIT_MINUTES = 10;

    /** Returns what a script prints, or throws with that if it fails. */
    String run(String script) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(shell);
        command.add("set -e; cd " + quote(CHECKOUT) + "\n" + script);
        Path log = Files.createTempFile("jlnet-bench", "");
        Process process = new ProcessBuilder(command)
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES);
            String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
            if (!ended || process.exitValue() != 0) {
                throw new IOException(script + "\nfailed on " + address + ":\n" + output);
            }
            return output;
        } finally {
            process.destroy();
            Files.delete(log);
        }
    }

    /** Runs a server here for as long as a client runs there, and returns what the client prints. */
    String serving(String server, String readyTest, Side clientSide, String client)
            throws IOException, InterruptedException {
        String[] started = run("log=$(mktemp); " + server + " >$log 2>&1 </dev/null & echo $! $log")
                .strip()
                .split(" ", -1);
        try {
            run("log=" + started[1] + "; for i in $(seq 600); do " + readyTest
                    + " && exit; sleep 0.1; done; cat $log; false");
            return clientSide.run(client);
        } finally {
            run("kill -9 " + started[0] + " 2>/dev/null || true; rm " + started[1]);
        }
    }

    static String quote(Object word) {
        return "'" + word.toString().replace("'", "'\\''") + "'";
    }

    /** Returns the start of a command that runs a class of the tests. */
    static String java(String options, String mainClass) {
        return quote(Path.of(System.getProperty("java.home"), "bin", "java")) + " --enable-native-access=ALL-UNNAMED "
                + options + " -cp " + quote(System.getProperty("java.class.path")) + " " + mainClass + " ";
    }
}
