package io.jlnet.cli.internal.doctor.kernel;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads which of LNet's modules are installed, and for which kernels. */
record InstalledModules(KernelFacts facts) {
    private static final Pattern FILE = Pattern.compile("(\\S*/(lnet|ksocklnd|ko2iblnd)\\.ko[.a-z]*):.*");

    void read() {
        for (String kernel : facts.names("lib/modules").stream().limit(32).toList()) {
            facts.text("lib/modules/" + kernel + "/modules.dep", 8 << 20)
                    .lines()
                    .forEach(line -> {
                        Matcher file = FILE.matcher(line);
                        if (line.contains("ln") && file.matches()) {
                            facts.put("installed/" + kernel + "/" + file.group(2), file.group(1));
                        }
                    });
        }
    }
}
