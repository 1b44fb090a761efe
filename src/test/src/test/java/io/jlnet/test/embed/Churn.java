package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts two nodes, gets transfers and calls flowing, and closes everything in mid-flow, in a random order. */
final class Churn {
    private static final int PORTAL = 9;
    private static final int LENGTH = 128 << 10;

    private final NodeBuilder servers;
    private final NodeBuilder clients;
    private final Random random = new Random(1);
    private final AtomicInteger openPulls = new AtomicInteger();

    Churn(NodeBuilder servers, NodeBuilder clients) {
        this.servers = servers.drainTime(Duration.ZERO);
        this.clients = clients.drainTime(Duration.ZERO);
    }

    /** The JDK and the native libraries keep a few things from their first use on, so one cycle comes first. */
    void run(int cycles, Runnable inMidFlow) throws Exception {
        cycle(inMidFlow);
        ProcessResources before = ProcessResources.now();
        int cutShort = 0;
        for (int i = 0; i < cycles; i++) {
            cutShort += cycle(() -> {}) > 0 ? 1 : 0;
        }
        assertThat(cutShort).as("cycles in which the close failed an operation").isGreaterThan(cycles / 2);
        before.assertRegained();
        assertThat(openPulls).hasValue(0);
    }

    private int cycle(Runnable inMidFlow) throws Exception {
        try (Node server = servers.start();
                Node client = clients.start();
                Buffer target = server.buffers().allocate(LENGTH);
                Buffer data = client.buffers().allocate(LENGTH)) {
            server.newMatchEntry()
                    .portal(PORTAL)
                    .buffer(target)
                    .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                    .attach(event -> {});
            RpcServer service = Rpc.serve(server, service(target));
            RpcClient rpc = Rpc.client(client);
            List<Repeater> traffic = traffic(client, rpc, server.nids().get(0), data);
            for (Repeater each : traffic) {
                each.awaitSuccess();
            }
            inMidFlow.run();

            List<Runnable> closes = new ArrayList<>(List.of(
                    server::close, client::close, () -> service.close(Duration.ZERO), () -> rpc.close(Duration.ZERO)));
            Collections.shuffle(closes, random);
            closes.forEach(Runnable::run);

            for (Node node : List.of(server, client)) {
                assertThat(node.counters().active()).isZero();
                assertThat(node.counters().exceptions()).isZero();
            }
            return traffic.stream().mapToInt(Repeater::assertSettled).sum();
        }
    }

    private Service service(Buffer target) {
        return Service.named("churn").withInline(0, (request, reply) -> {}).with(1, request -> {
            CompletableFuture<Void> pull = request.pull(0, target);
            openPulls.incrementAndGet();
            try {
                pull.join();
            } finally {
                openPulls.decrementAndGet();
            }
            request.reply();
        });
    }

    private static List<Repeater> traffic(Node client, RpcClient rpc, Nid server, Buffer data) {
        Transfer put = client.newTransfer().to(server).portal(PORTAL).buffer(data);
        Transfer get = client.newTransfer().to(server).portal(PORTAL).buffer(data);
        Call small = rpc.newCall(server, "churn");
        Call bulk = rpc.newCall(server, "churn").operation(1).source(data);
        return List.of(
                Repeater.start(put::put),
                Repeater.start(get::get),
                Repeater.start(small::send),
                Repeater.start(bulk::send));
    }
}
