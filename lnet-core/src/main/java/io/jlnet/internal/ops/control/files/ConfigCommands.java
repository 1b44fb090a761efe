package io.jlnet.internal.ops.control.files;

import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.change.Configurer;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.lnet.LnetException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** {@code import}, {@code export}, {@code apply}, {@code convert}, and the files of {@code lnet configure}. */
public final class ConfigCommands {
    private ConfigCommands() {}

    public static Reply convert(Request request) {
        return withWarnings(warnings -> {
            Config config = ConfigReader.read(RequestFiles.attached(request), new LinuxHost(), warnings);
            config.requireComplete();
            if (config.skipsRouteSetup && config.interfaces.isEmpty()) {
                warnings.add(
                        FileLocation.NONE, "YAML has skip_mr_route_setup only for an interface, so keep that option");
            }
            warnOfProbes(config, warnings);
            return Reply.of(ConfigReport.of(config));
        });
    }

    /** Returns a {@code lnet configure} with only the options that are fixed when a node starts. */
    public static Request ownStartOptions(Request configure) {
        return RequestFiles.withoutFiles(configure, "all", "wait");
    }

    public static Reply configure(ManagedNode node, Request request) {
        List<Source> sources = RequestFiles.attached(request);
        boolean all = request.isSet("all");
        if (sources.isEmpty() && !all) {
            return Reply.DONE;
        }
        return withWarnings(warnings -> {
            Config config = read(node, request, all, warnings);
            config.startOptions.keySet().removeIf(option -> request.has(option.flag()));
            configurer(node, config, warnings).configure(config);
            return Reply.DONE;
        });
    }

    public static Reply importFiles(ManagedNode node, Request request, Function<Request, Reply> commands) {
        Request options = RequestFiles.withoutFiles(request);
        options.allowOnly("add", "del", "show", "exec", "wait");
        List<String> modes =
                Stream.of("add", "del", "show", "exec").filter(options::isSet).toList();
        if (options.has("wait") && !modes.isEmpty() && !modes.contains("add")) {
            throw new IllegalArgumentException("--wait is for adding, and does not go with --" + modes.get(0));
        }
        if (modes.size() > 1) {
            throw new IllegalArgumentException("give one of --add, --del, --show and --exec");
        }
        return withWarnings(warnings -> {
            Config config = read(node, request, false, warnings);
            return switch (modes.isEmpty() ? "add" : modes.get(0)) {
                case "show" -> ConfigQueries.show(config, commands);
                case "exec" -> ConfigQueries.exec(config, commands);
                case "del" -> {
                    new Configurer(node, warnings).delete(config);
                    yield Reply.DONE;
                }
                default -> {
                    configurer(node, config, warnings).add(config, UnaryOperator.identity());
                    yield Reply.DONE;
                }
            };
        });
    }

    public static Reply apply(ManagedNode node, Request request) {
        RequestFiles.withoutFiles(request).allowOnly("dry-run", "wait");
        return withWarnings(warnings -> {
            Config config = read(node, request, false, warnings);
            List<Map<String, Object>> changes =
                    configurer(node, config, warnings).apply(config, request.isSet("dry-run")).stream()
                            .map(change -> Tree.of(change.action(), change.what()))
                            .toList();
            return changes.isEmpty() ? Reply.DONE : Reply.of(Tree.of("apply", changes));
        });
    }

    public static Reply export(ManagedNode node, Request request) {
        request.allowOnly("backup");
        return Reply.of(ConfigReport.export(node, request.isSet("backup")));
    }

    /** Reads a request's files, after waiting for their interfaces if it says so. */
    private static Config read(ManagedNode node, Request request, boolean asModule, Warnings warnings)
            throws LnetException {
        List<Source> sources = RequestFiles.attached(request);
        Warnings.Work<Config> reader = collected -> asModule
                ? ConfigReader.readAsModule(sources, node.host(), node.configs().keySet(), collected)
                : ConfigReader.read(sources, node.host(), node.configs().keySet(), collected);
        InterfaceWait.await(node, reader, request.waitTime());
        return reader.run(warnings);
    }

    private static Configurer configurer(ManagedNode node, Config config, Warnings warnings) throws LnetException {
        warnOfProbes(config, warnings);
        Configurer configurer = new Configurer(node, warnings);
        configurer.requireStartOptions(config);
        return configurer;
    }

    private static void warnOfProbes(Config config, Warnings warnings) {
        config.probes.forEach(
                probe -> warnings.add(probe.location(), "a " + probe.command() + " is only for 'import --exec'"));
    }

    /** Warnings are kept when the work fails, since an unknown key is often why. */
    private static Reply withWarnings(Warnings.Work<Reply> work) {
        Warnings warnings = new Warnings();
        Reply reply;
        try {
            reply = work.run(warnings);
        } catch (LnetException | IllegalArgumentException e) {
            reply = Reply.failed(Problem.of(e));
        }
        return reply.withWarnings(warnings.all());
    }
}
