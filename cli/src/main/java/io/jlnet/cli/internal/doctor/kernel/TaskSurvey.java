package io.jlnet.cli.internal.doctor.kernel;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Lustre's tools that are running, and the tasks that are blocked in LNet. It reads no command line. */
record TaskSurvey(KernelFacts facts) {
    private static final int MAX_TASKS = 32;
    private static final Set<String> TOOLS = Set.of("lnetctl", "lctl", "lst", "lustre_rmmod");
    private static final Pattern STAT = Pattern.compile("\\d+ \\((.*)\\) (\\S) .*", Pattern.DOTALL);
    private static final Pattern IN_LNET = Pattern.compile("(?i)\\b(lnet|kiblnd_|ksocknal_)");

    void read() {
        int found = 0;
        for (String pid : facts.names("proc")) {
            if (found < MAX_TASKS && Character.isDigit(pid.charAt(0)) && read(pid)) {
                found++;
            }
        }
    }

    private boolean read(String pid) {
        Matcher stat = STAT.matcher(facts.text("proc/" + pid + "/stat"));
        if (!stat.matches() || !(TOOLS.contains(stat.group(1)) || stat.group(2).equals("D"))) {
            return false;
        }
        String stack = facts.text("proc/" + pid + "/stack");
        String wchan = facts.text("proc/" + pid + "/wchan");
        if (!TOOLS.contains(stat.group(1))
                && !IN_LNET.matcher(stack + " " + wchan).find()) {
            return false;
        }
        facts.put("tasks/" + pid + "/comm", stat.group(1));
        facts.put("tasks/" + pid + "/state", stat.group(2));
        facts.put("tasks/" + pid + "/wchan", wchan);
        facts.put("tasks/" + pid + "/stack", stack);
        return true;
    }
}
