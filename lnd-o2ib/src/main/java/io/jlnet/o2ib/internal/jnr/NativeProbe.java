package io.jlnet.o2ib.internal.jnr;

import io.jlnet.internal.driver.DeviceProbe;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.o2ib.internal.jnr.bound.Shim;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks libibverbs about each device. It never calls librdmacm, which a device may crash. */
public final class NativeProbe implements DeviceProbe {
    private static final Pattern MAPPED = Pattern.compile("(/\\S*)/(libibverbs|librdmacm)\\.so\\.([0-9.]+)");
    private static final Pattern PROVIDER = Pattern.compile("lib(\\w+)-rdmav[0-9]+\\.so");

    @Override
    public Map<String, String> read(Snapshot host) {
        Map<String, String> facts = new HashMap<>();
        try {
            Libraries libraries = Libraries.load();
            for (String device : host.names("rdma")) {
                // libibverbs would complain on the standard error of a device that is not offered to it.
                if (!host.text("rdma/" + device + "/uverbs").equals("none")) {
                    open(libraries, host, device, facts);
                }
            }
        } catch (Libraries.NotLoadedException e) {
            facts.put("libraries/failed", e.part);
            facts.put("libraries/error", String.valueOf(e.getMessage()));
        }
        readVersions(facts);
        return facts;
    }

    private static void open(Libraries libraries, Snapshot host, String device, Map<String, String> facts) {
        String key = "rdma/" + device + "/";
        for (String port : host.names(key + "ports")) {
            int mtu = libraries.shim.jl_probe_port(device, Integer.parseInt(port));
            if (mtu > 0) {
                facts.put(key + "ports/" + port + "/active_mtu", Integer.toString(mtu));
            }
            facts.put(key + "open", mtu >= 0 ? "ok" : describe(libraries, -mtu));
        }
    }

    private static String describe(Libraries libraries, int errno) {
        String text = libraries.shim.jl_describe_errno(errno);
        return switch (errno) {
            case Shim.UNLISTED -> "unlisted";
            case VerbsException.EPERM, VerbsException.EACCES -> "denied: " + text;
            default -> "failed: " + text;
        };
    }

    /** A library's version is in the name of the file that was mapped, and the providers are beside that. */
    private static void readVersions(Map<String, String> facts) {
        String maps;
        try {
            maps = Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1);
        } catch (IOException unknown) {
            return;
        }
        for (Matcher library = MAPPED.matcher(maps); library.find(); ) {
            if (facts.put("libraries/" + library.group(2), library.group(3)) == null
                    && library.group(2).equals("libibverbs")) {
                facts.put("libraries/providers", providersIn(new File(library.group(1), "libibverbs")));
            }
        }
    }

    private static String providersIn(File folder) {
        return Stream.of(Objects.requireNonNullElse(folder.list(), new String[0]))
                .map(PROVIDER::matcher)
                .filter(Matcher::matches)
                .map(file -> file.group(1))
                .filter(name -> new File("/etc/libibverbs.d", name + ".driver").exists())
                .sorted()
                .distinct()
                .collect(Collectors.joining(" "));
    }
}
