package io.jlnet.cli.internal.doctor.kernel;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads LNet's newest lines in the kernel's log, and no others, as {@code [SECONDS] TEXT}. */
record LogSurvey(KernelFacts facts) {
    private static final int MAX_LINES = 1000;
    private static final int MAX_LINE = 500;
    private static final Pattern OF_LNET = Pattern.compile("(?:<\\d+>)?(\\[ *\\d+\\.\\d+\\]) ?(?:\\[ *[TC]\\d+\\])? ?"
            + "((?:LNet|LNetError|libcfs|lnet|ko2iblnd|ksocklnd): .*)");

    void read() {
        String dmesg = facts.program("dmesg");
        if (dmesg == null) {
            facts.put("unread/log", "dmesg is not installed");
        } else {
            facts.store("log", () -> facts.reads.program(List.of(dmesg, "-r"), LogSurvey::select));
        }
    }

    static BoundedReads.Text select(InputStream in) throws IOException {
        Deque<String> kept = new ArrayDeque<>();
        BufferedReader lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.ISO_8859_1));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            Matcher ours = OF_LNET.matcher(line.substring(0, Math.min(line.length(), MAX_LINE)));
            if (ours.matches()) {
                kept.add(ours.group(1) + " " + ours.group(2) + "\n");
                if (kept.size() > MAX_LINES) {
                    kept.remove();
                }
            }
        }
        return new BoundedReads.Text(String.join("", kept), false);
    }
}
