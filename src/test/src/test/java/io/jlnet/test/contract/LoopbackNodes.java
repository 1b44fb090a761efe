package io.jlnet.test.contract;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** Describes tcp nodes on loopback addresses and a port that no other test run is likely to have. */
public final class LoopbackNodes {
    private static final AtomicInteger NEXT_HOST = new AtomicInteger();

    private final int port;

    public LoopbackNodes() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
    }

    public int port() {
        return port;
    }

    /** Returns a loopback NID that this process has not used lately. */
    public static Nid freshNid() {
        int host = NEXT_HOST.getAndIncrement();
        return Nid.parse(
                "127." + (1 + ProcessHandle.current().pid() % 250) + "." + host / 250 % 250 + "." + (1 + host % 250));
    }

    public NodeBuilder builder() {
        return builder(config -> config);
    }

    public NodeBuilder builder(UnaryOperator<NetConfig> tuning) {
        // As on a larger machine than most that run the tests.
        return new NodeBuilder()
                .acceptPort(port)
                .net(tuning.apply(NetConfig.of(freshNid()).withIoThreads(2)));
    }
}
