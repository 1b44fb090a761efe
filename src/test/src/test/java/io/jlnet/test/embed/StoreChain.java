package io.jlnet.test.embed;

import io.jlnet.NodeBuilder;
import io.jlnet.example.BlockServer;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Three servers of the example in this JVM, each on a port of its own at one address. */
final class StoreChain implements AutoCloseable {
    static final String TOKEN = "open sesame";
    static final int LENGTH = 3;

    private final Path top;
    private final Nid[] nids = new Nid[LENGTH];
    private final Node[] nodes = new Node[LENGTH];
    private final BlockServer[] servers = new BlockServer[LENGTH];

    /** The ports are below those that the system gives to dialers, which could take one during a restart. */
    StoreChain(Nid address, Path top) throws IOException {
        this.top = top;
        for (int i = LENGTH - 1; i >= 0; i--) {
            nids[i] = address.withPort(9881 + i);
            start(i);
        }
    }

    List<Nid> nids() {
        return List.of(nids);
    }

    Path folder(int server) {
        return top.resolve("server" + server);
    }

    List<Path> copiesOf(String block) {
        return IntStream.range(0, LENGTH)
                .mapToObj(i -> folder(i).resolve(block))
                .toList();
    }

    void start(int server) throws IOException {
        nodes[server] =
                new NodeBuilder().net(NetConfig.of(nids[server])).detectLeaks().start();
        Nid next = server + 1 < LENGTH ? nids[server + 1] : null;
        servers[server] = new BlockServer(nodes[server], Files.createDirectories(folder(server)), next, TOKEN);
    }

    void stop(int server) {
        servers[server].close();
        nodes[server].close();
    }

    @Override
    public void close() {
        IntStream.range(0, LENGTH).forEach(this::stop);
    }
}
