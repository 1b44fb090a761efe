package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.HostCause;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a port on which the kernel could not listen. Its log line is history once the holder has gone. */
record TakenPortChecks(RunningState state) {
    static final Pattern TCP = Pattern.compile("^Can't (?:create socket:|start acceptor on) port .*already in use");
    static final Pattern RDMA = Pattern.compile("^Failed to bind \\S+:([0-9.]{7,15}) to device.*: -98$");

    List<Finding> findings() {
        return Stream.concat(taken(Port.TCP, TCP), taken(Port.RDMA, RDMA)).toList();
    }

    private Stream<Finding> taken(Port port, Pattern complaint) {
        KernelLnet kernel = state.kernel();
        String folder = "lnet/holders/" + (port == Port.TCP ? "tcp/" : "rdma/") + port.value(kernel);
        Set<String> running = state.nis().stream()
                .filter(ni -> Port.of(ni.nid()).orElse(null) == port)
                .map(ni -> RunningState.addressOf(ni.nid()))
                .collect(Collectors.toSet());
        KernelLog log = new KernelLog(kernel);
        List<KernelLog.Entry> lines = log.all(complaint);
        List<KernelLog.Entry> added =
                log.all(Pattern.compile("^Added LNI \\S+@" + (port == Port.TCP ? "tcp" : "o2ib")));
        if (lines.isEmpty()
                || (!added.isEmpty() && added.get(0).index() > lines.get(0).index())) {
            return Stream.empty();
        }
        KernelLog.Entry line = lines.get(0);
        return kernel.host().names(folder).stream()
                // Where the kernel has since got the port, the holder is the kernel itself.
                .filter(address -> address.equals("*") ? running.isEmpty() : !running.contains(address))
                .filter(address -> port == Port.TCP || address.equals("*") || address.equals(line.group(1)))
                .limit(1)
                .map(address -> HostCause.PORT_IN_USE
                        .broken(
                                "the kernel cannot listen on " + port + " port " + port.value(kernel),
                                kernel.host().text(folder + "/" + address) + " listens there; " + line.quoted(),
                                "stop that and repeat 'lnetctl net add', or give every node another port with '"
                                        + port.setting() + "' in modprobe.d")
                        .as(port == Port.TCP && !running.isEmpty() ? Severity.WARNING : Severity.ERROR));
    }
}
