package io.jlnet.test.bench.load;

import io.jlnet.NodeBuilder;
import io.jlnet.cli.Main;
import io.jlnet.lnet.LnetException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The command {@code jlnetctl selftest}, run in the JVM of its node so that a slice starts none. The mode lists sink
 * protections with commas, and each gets a pair of nodes. The work is one of them and then the command's options.
 */
final class SelftestLoad implements Load.Transport {
    private final Map<String, String> commands = new LinkedHashMap<>();

    @Override
    public void serve(Load load) throws Exception {
        for (Load each : start(load, load.server())) {
            jlnetctl("selftest serve --socket " + socket(each, load.server()));
        }
    }

    @Override
    public Load.Sender connect(Load load, Meter meter) throws Exception {
        start(load, load.client());
        return (work, millis) -> {
            String[] words = work.split(" ", 2);
            double seconds = millis / 1e3;
            // The command counts what ends within its time, so that must begin with the pipe full.
            double ramp = millis / 4e3;
            String result =
                    jlnetctl(commands.get(words[0]) + " --seconds " + seconds + " --warm-up " + ramp + " " + words[1]);
            meter.put("ops", number(result, "ops_per_s") * (seconds + ramp));
            meter.put("seconds", seconds + ramp);
            meter.put("p50_us", number(result, "p50"));
        };
    }

    private List<Load> start(Load load, String address) throws LnetException {
        List<Load> loads = new ArrayList<>();
        for (String sinks : load.mode().split(",", -1)) {
            Load each = load.next(loads.size());
            NodeBuilder builder = new Settings(List.of("sinkProtection=" + sinks)).applyTo(each.builder(address));
            each.settings()
                    .applyTo(builder)
                    .controlSocket(socket(each, address))
                    .start();
            commands.put(
                    sinks, "selftest --json --socket " + socket(each, address) + " --to " + each.nid(load.server()));
            loads.add(each);
        }
        return loads;
    }

    private static Path socket(Load load, String address) {
        return Path.of(System.getProperty("java.io.tmpdir"), address + "-" + load.port());
    }

    private static String jlnetctl(String command) {
        StringWriter output = new StringWriter();
        if (Main.run(command.split(" ", -1), new PrintWriter(output), new PrintWriter(output)) != 0) {
            throw new IllegalStateException(command + ": " + output);
        }
        return output.toString();
    }

    private static double number(String json, String key) {
        Matcher found = Pattern.compile('"' + key + "\": *([0-9.E]+)").matcher(json);
        if (!found.find()) {
            throw new IllegalStateException("no " + key + " in " + json);
        }
        return Double.parseDouble(found.group(1));
    }
}
