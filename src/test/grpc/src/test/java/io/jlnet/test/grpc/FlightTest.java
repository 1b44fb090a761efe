package io.jlnet.test.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.ManagedChannel;
import io.grpc.Server;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class FlightTest {
    @Test
    void checkedDataMovesEachWayOverTcp() throws Exception {
        moveOverTcp(32);
    }

    static void moveOverTcp(int mib) throws Exception {
        CheckedFlight flight = new CheckedFlight(new RootAllocator(), mib);
        ExecutorService handlers = Executors.newCachedThreadPool();
        try (TcpNodes nodes = new TcpNodes();
                Transport serving = Transport.over(nodes.server);
                Transport calling = Transport.over(nodes.client)) {
            Server server = serving.server(nodes.serverAddress(0))
                    .addService(flight.service(handlers))
                    .build()
                    .start();
            ManagedChannel channel =
                    calling.client(nodes.serverAddress(server.getPort())).build();
            try {
                flight.getAndPut(channel);
            } finally {
                channel.shutdownNow();
                server.shutdownNow().awaitTermination();
            }

            assertThat(nodes.client.counters().receivedBytes()).isGreaterThan((long) mib << 20);
            assertThat(nodes.server.counters().receivedBytes()).isGreaterThan((long) mib << 20);
        } finally {
            handlers.shutdownNow();
        }
    }
}
