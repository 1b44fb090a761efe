package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.Networks;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Net;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Reads files of any kind into one {@link Config}. An error is an {@link IllegalArgumentException} with file and line.
 */
public final class ConfigReader {
    private ConfigReader() {}

    /** May block to look up the host names of peers and gateways. */
    public static Config read(List<Source> sources, Host host, Warnings warnings) {
        return read(sources, host, List.of(), warnings);
    }

    /** As {@link #read}, but a host name is an error, so that nothing is sent. */
    public static Config readWithoutLookUps(List<Source> sources, Host host, Warnings warnings) {
        ConfigBuilder builder = new ConfigBuilder(host, List.of(), warnings);
        builder.looksUpNames = false;
        return read(sources, builder).finish();
    }

    /** Reads for a running node, whose interfaces match ip2nets rules even while they are down. */
    public static Config read(
            List<Source> sources, Host host, Collection<HostInterface> configured, Warnings warnings) {
        return read(sources, new ConfigBuilder(host, configured, warnings)).finish();
    }

    /** As {@link #read}; but as when the lnet module starts, files that name no net mean tcp on the first interface. */
    public static Config readAsModule(
            List<Source> sources, Host host, Collection<HostInterface> configured, Warnings warnings) {
        ConfigBuilder builder = read(sources, new ConfigBuilder(host, configured, warnings));
        if (!builder.hasInterfaces() && builder.config.unmatched == null) {
            if (builder.unknownNets != null) {
                throw builder.unknownNets;
            }
            builder.addInterface(FileLocation.NONE, Net.TCP, null, null, Map.of());
            Networks.describeDefault(host).ifPresent(choice -> warnings.add(FileLocation.NONE, choice));
        }
        return builder.finish();
    }

    /** Returns the module options that apply at module load: all but those for nets, routes and routing. */
    public static Config readAtModuleLoad(List<Source> sources, Host host, Warnings warnings) {
        ConfigBuilder builder = new ConfigBuilder(host, List.of(), warnings);
        warnings.ignoreNets();
        Modprobe modprobe = new Modprobe(builder);
        for (Source source : sources) {
            Bounds.require(source.location(0), source.longestLine(), Bounds.LINE, "characters in a line");
            if (source.kind() == Source.Kind.MODPROBE) {
                modprobe.read(source);
            }
        }
        builder.config.settings.remove(Setting.ROUTING);
        return builder.finish();
    }

    /** Returns the interfaces that ip2nets rules in the lnet module's form choose on a host. */
    public static Config readIp2Nets(Value rules, Host host, Warnings warnings) {
        ConfigBuilder builder = new ConfigBuilder(host, List.of(), warnings);
        new Ip2Nets(builder).chooseHosts(rules);
        return builder.finish();
    }

    /** Passes on each option in a file of modprobe's with its module, as it is written and without judging it. */
    public static void moduleOptions(Source source, BiConsumer<String, Value> action) {
        Bounds.require(source.location(0), source.longestLine(), Bounds.LINE, "characters in a line");
        ModprobeLine.forEach(source, line -> {
            if (line.directive().equals("options")) {
                line.options().forEach(option -> action.accept(line.module(), option));
            }
        });
    }

    /** Returns whether a text is for modprobe, so that the rest of a folder of such files can be left out. */
    public static boolean isForModprobe(Source source) {
        // A file with a line too long to classify is kept, so that reading it reports the error.
        return source.longestLine() > Bounds.LINE || source.kind() == Source.Kind.MODPROBE;
    }

    private static ConfigBuilder read(List<Source> sources, ConfigBuilder builder) {
        Modprobe modprobe = new Modprobe(builder);
        LnetConf lnetConf = new LnetConf(builder);
        long size = 0;
        for (Source source : sources) {
            size += source.text().length();
            Bounds.require(source.location(0), size, Bounds.BYTES, "bytes");
            Bounds.require(source.location(0), source.longestLine(), Bounds.LINE, "characters in a line");
            switch (source.kind()) {
                case YAML -> lnetConf.read(source);
                case MODPROBE -> modprobe.read(source);
                case ROUTES -> RoutesConf.read(source, builder);
            }
        }
        modprobe.finish();
        return builder;
    }
}
