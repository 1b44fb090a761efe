package io.jlnet.test.bench.compare;

import io.jlnet.test.bench.load.Load;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The ends of a {@link Load}, which live for a whole round. */
final class JavaProgram implements Program {
    /** What to start. A server of null means that the sender is both ends. */
    record Spec(Side client, Side server, String transport, String net, int size, int depth, String mode) {}

    final Spec spec;
    final Variant variant;
    private final Map<String, Job> ends = new LinkedHashMap<>();

    JavaProgram(Spec spec, Variant variant) {
        this.spec = spec;
        this.variant = variant;
    }

    @Override
    public void start() throws IOException {
        if (!ends.isEmpty()) {
            return;
        }
        int port = Launch.nextPort();
        if (spec.server != null) {
            ends.put("serve", new Job(spec.server, command("serve", port), true));
            // A guest takes long to start a JVM, so both start at once where the sender does not dial yet.
            if (spec.net.equals("tcp")) {
                ends.get("serve").read();
            }
        }
        ends.put("send", new Job(spec.client, command("send", port), true));
        ends.get("send").read();
        if (spec.server != null && !spec.net.equals("tcp")) {
            ends.get("serve").read();
        }
        pause(new HashMap<>());
    }

    private String command(String end, int port) throws IOException {
        boolean jucx = spec.transport.endsWith("JucxLoad");
        String server = spec.server == null ? "-" : jucx ? Launch.ucxAddress(spec.server) : spec.server.address;
        return String.join(
                " ",
                spec.mode.equals("spin") ? Launch.pin(spec.client, end.equals("serve") ? 0 : 1) : "",
                jucx ? Launch.ucxEnvironment(spec.client) : "",
                variant.java(spec.transport, spec.client),
                Load.class.getName(),
                "io.jlnet.test.bench.%s %s %s %s %s %d %d %d %s"
                        .formatted(
                                spec.transport,
                                end,
                                server,
                                spec.client.address,
                                spec.net,
                                port,
                                spec.size,
                                spec.depth,
                                spec.mode),
                variant.settings());
    }

    @Override
    public Map<String, Double> slice(String work, int millis) throws IOException {
        resume();
        Map<String, Double> figures = Side.figures(ends.get("send").ask(millis + " " + work));
        pause(figures);
        return figures;
    }

    private void resume() throws IOException {
        for (Job job : ends.values()) {
            job.resume();
        }
    }

    private void pause(Map<String, Double> figures) throws IOException {
        for (Map.Entry<String, Job> end : ends.entrySet()) {
            // A stream would take a stopped peer for dead. These programs sleep by themselves.
            Job.Cpu cpu = spec.transport.endsWith("GrpcLoad")
                    ? end.getValue().used()
                    : end.getValue().pause();
            figures.merge("cpu", cpu.all(), Double::sum);
            figures.merge("jit", cpu.compiler(), Double::sum);
            figures.put(end.getKey() + "_loop_percent", 100 * cpu.loop() / (cpu.all() - cpu.compiler()));
        }
    }

    @Override
    public void attach(String script) throws IOException {
        resume();
        for (Map.Entry<String, Job> end : ends.entrySet()) {
            end.getValue().side.run(script + " " + end.getKey() + " " + end.getValue().pid);
        }
        pause(new HashMap<>());
    }

    @Override
    public void stop() throws IOException {
        for (Job job : ends.values()) {
            job.end();
        }
        ends.clear();
    }
}
