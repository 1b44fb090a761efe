package io.jlnet.internal.ops.config.change;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.RdmaPolicy;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Compares a file's interfaces with a node's. */
final class InterfaceMatcher {
    private InterfaceMatcher() {}

    /** Returns a configuration with both its NID and its name, and with those tunables that have an effect on it. */
    static NetConfig pinned(NetConfig config, HostInterface chosen) {
        return Tunable.setAll(NetConfig.of(chosen.nid()).withInterface(chosen.name()), tuningOf(config));
    }

    static Map<Tunable, Value> tuningOf(NetConfig config) {
        Map<Tunable, Value> tuning = new EnumMap<>(Tunable.class);
        for (Tunable tunable : Tunable.values()) {
            if (tunable.hasEffectOn(config.net())) {
                tuning.put(tunable, new Value(FileLocation.NONE, tunable.key(), String.valueOf(tunable.of(config))));
            }
        }
        return tuning;
    }

    static boolean hasTwin(NetConfig config) {
        return config.net().isRdma() && config.rdma() == RdmaPolicy.PREFER;
    }

    /** Returns the net of an interface, and that of its twin if it has one. */
    static Set<Net> netsOf(NetConfig config) {
        return hasTwin(config)
                ? Set.of(config.net(), Twins.of(requireNonNull(config.nid())).net())
                : Set.of(config.net());
    }

    /** Returns phrases such as {@code credits 256 -> 512}; none if they are the same. */
    static List<String> differences(NetConfig from, NetConfig to) {
        List<String> differences = new ArrayList<>();
        if (!Objects.equals(from.interfaceName(), to.interfaceName())) {
            differences.add("on " + from.interfaceName() + " -> " + to.interfaceName());
        }
        for (Tunable tunable : Tunable.values()) {
            if (tunable.hasEffectOn(to.net()) && !Objects.equals(tunable.of(from), tunable.of(to))) {
                differences.add(tunable.key() + " " + tunable.of(from) + " -> " + tunable.of(to));
            }
        }
        return differences;
    }

    static boolean names(Config.Interface entry, NetConfig present) {
        return entry.fits(requireNonNull(present.nid()), present.interfaceName());
    }
}
