package io.jlnet.test.bench.compare;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A process on a side. Between its slices it is stopped by a signal, so that it uses no CPU even if it spins. */
final class Job {
    /** Seconds of CPU time: of all threads, of the node's loop and of the JIT. */
    record Cpu(double all, double loop, double compiler) {}

    final Side side;
    final String pid;
    private final String folder;
    private final Map<String, Long> nanosByThread = new HashMap<>();

    /** The command may use {@code $dir}, a folder of its own. Only one that talks has input, and its output is read. */
    Job(Side side, String command, boolean talks) throws IOException {
        this.side = side;
        String[] words = side.inShell("dir=$(mktemp -dp $work); mkfifo $dir/in $dir/out\n" + command
                        + (talks ? " <>$dir/in 1<>$dir/out" : " </dev/null >>$dir/log")
                        + " 2>>$dir/log & echo $! $dir; unset dir")
                .split("\\s+", -1);
        pid = words[words.length - 2];
        folder = words[words.length - 1];
    }

    /** Returns the next line that it prints with "@" in front. */
    String read() throws IOException {
        return side.inShell(reading(""));
    }

    String ask(String request) throws IOException {
        return side.inShell(reading("echo " + Side.quote(request) + " 1<>" + folder + "/in; "));
    }

    private String reading(String first) {
        String answered = "while read -rt 2 line && [[ $line != @* ]]; do :; done; [[ $line == @* ]]";
        return "(" + first + until(answered, 200) + "; echo \"$line\") <>" + folder + "/out";
    }

    /** Waits until a test in the shell succeeds. */
    void await(String test) throws IOException {
        side.run(until("{ " + test + "; } || { sleep 0.05; false; }", 600));
    }

    private String until(String test, int tries) {
        return "n=0; until %s; do kill -0 %s 2>/dev/null && ((++n < %d)) || { head -n 30 %s/log; exit 1; }; done"
                .formatted(test, pid, tries, folder);
    }

    void resume() throws IOException {
        side.inShell("kill -CONT " + pid + " || { head -n 30 " + folder + "/log; false; }");
    }

    Cpu pause() throws IOException {
        side.inShell("kill -STOP " + pid);
        return used();
    }

    /** Returns what it has used since the last time. */
    Cpu used() throws IOException {
        String threads = side.inShell(
                "for t in /proc/" + pid
                        + "/task/*; do { read -r nanos _ <$t/schedstat && read -r name <$t/comm && echo $t $nanos $name; } 2>/dev/null; :; done");
        double all = 0;
        double loop = 0;
        double compiler = 0;
        for (String line :
                threads.lines().filter(each -> each.startsWith("/proc/")).toList()) {
            String[] words = (line + " ").split(" ", 3);
            long nanos = Long.parseLong(words[1]);
            double seconds = (nanos - Objects.requireNonNullElse(nanosByThread.put(words[0], nanos), 0L)) / 1e9;
            all += seconds;
            loop += words[2].startsWith("jlnet-loop") ? seconds : 0;
            compiler += words[2].contains("Compiler") ? seconds : 0;
        }
        return new Cpu(all, loop, compiler);
    }

    void end() throws IOException {
        side.inShell("{ kill -9 " + pid + "; wait " + pid + "; } 2>/dev/null; rm -r " + folder);
    }
}
