package io.jlnet.cli.internal.doctor.kernel;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads which of LNet's modules are installed, for which kernels, and what those that are not loaded were built for. */
record InstalledModules(KernelFacts facts) {
    private static final Pattern FILE = Pattern.compile("(\\S*/(libcfs|lnet|ksocklnd|ko2iblnd)\\.ko[.a-z]*):.*");

    void read() {
        String running = facts.text("proc/sys/kernel/osrelease");
        List<String> kernels = Stream.concat(Stream.of(running), facts.names("lib/modules").stream())
                .distinct()
                .limit(32)
                .toList();
        for (String kernel : kernels) {
            String folder = "lib/modules/" + kernel + "/";
            for (String line :
                    facts.text(folder + "modules.dep", 8 << 20).lines().toList()) {
                Matcher file = FILE.matcher(line);
                if (line.contains("libcfs") && file.matches()) {
                    facts.put("installed/" + kernel + "/" + file.group(2), file.group(1));
                    if (kernel.equals(running) && !facts.exists("sys/module/" + file.group(2))) {
                        describe(
                                file.group(2),
                                file.group(1).startsWith("/") ? file.group(1).substring(1) : folder + file.group(1));
                    }
                }
            }
        }
    }

    private void describe(String module, String file) {
        String key = "modinfo/" + module + "/";
        String modinfo = facts.program("modinfo");
        try {
            // Packages keep a file's mtime, so only its ctime tells when it was installed.
            FileTime installed = (FileTime) Files.getAttribute(facts.path(file), "unix:ctime");
            facts.put(
                    key + "age", Long.toString(Math.max(0, System.currentTimeMillis() - installed.toMillis()) / 1000));
            if (modinfo != null) {
                String shown = facts.reads
                        .program(List.of(modinfo, facts.path(file).toString()), 1 << 16)
                        .text();
                for (String field : List.of("vermagic", "depends", "signer")) {
                    Matcher value = Pattern.compile("(?m)^" + field + ": *(.*)").matcher(shown);
                    facts.all.put(
                            "lnet/" + key + field, value.find() ? value.group(1).strip() : "");
                }
            }
        } catch (IOException e) {
            facts.put("unread/modinfo " + module, String.valueOf(e.getMessage()));
        }
        if (facts.text("sys/module/module/parameters/sig_enforce").equals("Y")
                || facts.text("sys/kernel/security/lockdown").matches(".*\\[(integrity|confidentiality)].*")) {
            facts.put("signatures", "required");
        }
    }
}
