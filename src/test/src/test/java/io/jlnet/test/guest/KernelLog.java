package io.jlnet.test.guest;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What a guest's kernel has written to its console since it booted. */
final class KernelLog {
    private static final String STACK = "Call Trace:";
    private static final Pattern TROUBLE = Pattern.compile(String.join(
            "|",
            "Oops",
            "general protection fault",
            "\\bL?BUG\\b",
            "ASSERTION",
            "WARNING:",
            "blocked for more than",
            "soft lockup",
            "detected (expedited )?stall",
            "Kernel panic",
            STACK));

    /** Lustre 2.15's selftest trips the kernel's check of memcpy when it is a client, also against another kernel. */
    private static final Pattern EXCUSED =
            Pattern.compile("WARNING: .*/selftest/brw_test\\.c:\\d+ brw_client_prep_rpc\\+");

    private final Path file;
    private int seen;

    KernelLog(Path file) {
        this.file = file;
    }

    /** Returns the whole lines that are new since the last call. */
    String readOn() {
        String text = Bed.read(file);
        int start = seen;
        seen = text.lastIndexOf('\n') + 1;
        return text.substring(start, seen);
    }

    /** Returns the lines that report a fault of the kernel. */
    static List<String> troubleIn(String text) {
        List<String> trouble = new ArrayList<>();
        boolean excusedStackFollows = false;
        for (String line : text.lines().filter(TROUBLE.asPredicate()).toList()) {
            boolean excused = EXCUSED.matcher(line).find();
            if (!excused && !(excusedStackFollows && line.endsWith(STACK))) {
                trouble.add(line);
            }
            excusedStackFollows = excused;
        }
        return trouble;
    }
}
