package io.jlnet.cli.internal.command;

/** The options of {@code route}. */
final class RouteOptions {
    private static final Option GATEWAY = new Option("gateway", "NIDS", "Gateways, or ranges of them.").or("-g");
    private static final Option HOP =
            new Option("hop", "N", "The routers on the way, 1 to 255; -1 is unknown.").or("--hop-count", "-c");
    private static final Option PRIORITY = new Option("priority", "N", "0 comes first.").or("-p");
    private static final Option SENSITIVITY =
            new Option("health_sensitivity", "N", "Has no effect, and is shown as 1.");

    static final Option[] ADD = {Option.NET, GATEWAY, HOP, PRIORITY, SENSITIVITY};
    static final Option[] DEL = {Option.NET, GATEWAY};
    static final Option[] SHOW = {Option.NET, GATEWAY, HOP, PRIORITY, SENSITIVITY, Option.VERBOSE};

    private RouteOptions() {}
}
