package io.jlnet.internal.ops.control.commands;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.Networks;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code net add --ip2net}. */
final class Ip2NetOption {
    private Ip2NetOption() {}

    /** Returns a request for each interface that the rules choose on a host; with {@code --net}, on that net alone. */
    static List<Request> expand(Request request, Host host, List<String> warnings) throws LnetException {
        if (request.has("if") || request.has("nid")) {
            throw new IllegalArgumentException(
                    "--ip2net chooses the interfaces, so it goes with neither --if nor --nid");
        }
        Value rules = new Value(FileLocation.NONE, "--ip2net", request.text("ip2net"));
        Config chosen = Warnings.collect(warnings::add, collected -> ConfigReader.readIp2Nets(rules, host, collected));
        List<Request> requests = new ArrayList<>();
        for (Config.Interface local : chosen.interfaces) {
            if (!request.has("net") || Net.parse(request.text("net")).equals(local.net())) {
                Map<String, String> arguments = new LinkedHashMap<>(request.arguments());
                arguments.put("net", local.net().toString());
                arguments.put(
                        "if",
                        requireNonNull(new Networks.Item(local.net(), local.name())
                                .resolve(host)
                                .interfaceName()));
                requests.add(new Request(request.command(), arguments));
            }
        }
        if (requests.isEmpty()) {
            throw new LnetException(Reason.NO_ADDRESS, "no rule of --ip2net matches an address of this host");
        }
        return requests;
    }
}
