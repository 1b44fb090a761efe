package io.jlnet.cli.internal.node;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.control.message.Request;
import io.jlnet.internal.control.text.Tree;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The settings that a node has for life, as {@code lnet configure} and {@code serve} take them. */
final class NodeOptions {
    private static final List<String> ACCEPT = List.of("secure", "all", "none");

    private final int acceptPort;
    private final int servicePort;
    private final String accept;
    private final NidList allow;
    private final boolean large;

    NodeOptions(Request request) {
        acceptPort = request.number("accept-port", DriverSettings.DEFAULTS.acceptPort());
        servicePort = request.number("service-port", DriverSettings.DEFAULTS.servicePort());
        accept = request.has("accept") ? request.text("accept").toLowerCase(Locale.ROOT) : "secure";
        allow = NidList.resolve(request.has("allow") ? request.text("allow") : "*");
        large = request.isSet("large");
        if (!ACCEPT.contains(accept)) {
            throw new IllegalArgumentException(
                    "--accept is one of " + ACCEPT + ", not '" + request.text("accept") + "'");
        }
    }

    NodeBuilder builder() {
        NodeBuilder builder = new NodeBuilder()
                .acceptPort(acceptPort)
                .servicePort(servicePort)
                .allow(allow);
        if (large) {
            builder.preferIpv6();
        }
        return switch (accept) {
            case "all" -> builder.acceptHighPorts();
            case "none" -> builder.dialOnly();
            default -> builder;
        };
    }

    /** Returns if all that a later {@code lnet configure} asks for already holds. */
    void requireSame(Request later) throws LnetException {
        later.allowOnly("accept-port", "service-port", "accept", "allow", "large");
        Map<String, Object> wanted = new NodeOptions(later).byName();
        Map<String, Object> present = byName();
        for (String name : later.arguments().keySet()) {
            if (!Objects.equals(wanted.get(name), present.get(name))) {
                throw new LnetException(
                        Reason.NET_EXISTS,
                        "a node is already running with --" + name + " " + present.get(name)
                                + "; end it first with 'jlnetctl lnet unconfigure'");
            }
        }
    }

    private Map<String, Object> byName() {
        return Tree.of(
                "accept-port",
                acceptPort,
                "service-port",
                servicePort,
                "accept",
                accept,
                "allow",
                allow.toString(),
                "large",
                large);
    }
}
