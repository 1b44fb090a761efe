package io.jlnet.cli.internal.doctor.kernel;

import java.util.Optional;

/** The port on which a kernel driver listens, and which it dials on every peer. */
enum Port {
    TCP("lnet", "accept_port", 988),
    RDMA("ko2iblnd", "service", 987);

    final String option;
    final int usual;
    final String module;

    Port(String module, String option, int usual) {
        this.module = module;
        this.option = option;
        this.usual = usual;
    }

    static Optional<Port> of(String nid) {
        return Optional.ofNullable(nid.contains("@tcp") ? TCP : nid.contains("@o2ib") ? RDMA : null);
    }

    long value(KernelLnet kernel) {
        return kernel.host().number("lnet/parameters/" + module + "/" + option, usual);
    }

    boolean isChanged(KernelLnet kernel) {
        return value(kernel) != usual;
    }

    String file() {
        return "/sys/module/" + module + "/parameters/" + option;
    }

    String setting() {
        return "options " + module + " " + option + "=PORT";
    }
}
