package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.ops.control.files.ModprobeFiles;
import io.jlnet.lnet.LnetException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads lnet.conf and LNet's lines of modprobe.d. Comments and other modules' lines become empty lines. */
record ConfigSurvey(KernelFacts facts) {
    static final String LNET_CONF = "etc/lnet.conf";
    private static final int MAX_BYTES = 512 << 10;
    private static final Pattern COMMENT = Pattern.compile("(?m)(^[ \\t]*+|[ \\t])#.*");
    private static final Pattern OF_LNET = Pattern.compile("\\s*+(options\\s++(lnet|libcfs|ksocklnd|ko2iblnd)\\b.*"
            + "|install\\s++(lnet|ksocklnd|ko2iblnd)\\s++\\S*(true|false)\\s*)");

    void read() {
        if (facts.exists(LNET_CONF)) {
            facts.store("files/" + LNET_CONF, () -> {
                BoundedReads.Text read = facts.reads.file(facts.path(LNET_CONF), MAX_BYTES);
                return new BoundedReads.Text(COMMENT.matcher(read.text()).replaceAll(""), read.cut());
            });
        }
        try {
            int[] room = {MAX_BYTES};
            ModprobeFiles.ofHost()
                    .readTexts(why -> facts.put("unread/modprobe.d", why))
                    .forEach((name, text) -> {
                        String ours = select(text);
                        room[0] -= ours.length();
                        facts.put(room[0] < 0 ? "unread/modprobe.d" : "files" + name, room[0] < 0 ? "too large" : ours);
                    });
        } catch (LnetException | IllegalArgumentException e) {
            facts.put("unread/modprobe.d", String.valueOf(e.getMessage()));
        }
    }

    static String select(String text) {
        boolean[] ours = {false};
        boolean[] continued = {false};
        return text.lines()
                .map(line -> {
                    ours[0] = continued[0] ? ours[0] : OF_LNET.matcher(line).matches();
                    continued[0] = line.stripTrailing().endsWith("\\");
                    return ours[0] ? line : "";
                })
                .collect(Collectors.joining("\n"))
                .stripTrailing();
    }
}
