package io.jlnet.test.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import io.jlnet.test.contract.Bytes;
import io.jlnet.test.contract.RoutedNodes;
import io.jlnet.test.guest.Eventually;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A router between real sockets and the o2ib driver's logic. */
class RouterTest {
    private static final int PORTAL = 9;

    private RoutedNodes nodes;
    private ManagedNode router;

    @BeforeEach
    void start() throws IOException {
        nodes = new RoutedNodes();
        router = nodes.addRouter();
    }

    @AfterEach
    void stop() {
        nodes.close();
    }

    private static Transfer transfer(Node from, Node to) {
        return from.newTransfer().to(to.nids().get(0)).portal(PORTAL);
    }

    @Tag("slow")
    @ParameterizedTest(name = "from tcp {0}")
    @ValueSource(booleans = {true, false})
    void aReceiverThatStallsHoldsTheSenderBackAndLosesNothing(boolean fromTcp) throws Exception {
        int count = 12;
        Node sender = fromTcp ? nodes.onTcp : nodes.onRdma;
        Node receiver = fromTcp ? nodes.onRdma : nodes.onTcp;
        router.administer(admin -> admin.set(Setting.LARGE_BUFFERS, 2));
        receiver.setLazy(PORTAL, true);
        byte[] data = Bytes.pattern(count * Node.MTU, 1);
        Buffer source = sender.buffers().wrap(ByteBuffer.wrap(data));
        Buffer sink = receiver.buffers().wrap(ByteBuffer.allocate(data.length));

        List<CompletableFuture<Long>> puts = LongStream.range(0, count)
                .mapToObj(i -> transfer(sender, receiver)
                        .buffer(source, i * Node.MTU, Node.MTU)
                        .remoteOffset(i * Node.MTU)
                        .put())
                .toList();
        Eventually.holds(() -> assertThat(largeBuffers().available()).isNegative());
        assertThat(puts).noneMatch(CompletableFuture::isDone);
        receiver.newMatchEntry()
                .portal(PORTAL)
                .buffer(sink)
                .options(MatchOption.PUT, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});

        assertThat(puts.stream().map(CompletableFuture::join)).containsOnly((long) Node.MTU);
        Bytes.assertHolds(sink, data);
        Eventually.holds(() -> assertThat(largeBuffers().available()).isEqualTo(2));
        assertThat(router.inspect(Admin::router).dropped().messages()).isZero();
    }

    private CreditStatus largeBuffers() {
        return router.inspect(Admin::router).pools().get(Setting.LARGE_BUFFERS);
    }

    @Test
    void o2ibRefusesAnIpv6DestinationAndCarriesOn() throws Exception {
        Nid far = Nid.parse("2001:db8::1@tcp");

        Throwable thrown = catchThrowable(() -> nodes.onRdma
                .newTransfer()
                .to(far)
                .portal(PORTAL)
                .buffer(nodes.onRdma.buffers().wrap(ByteBuffer.allocate(8)))
                .put()
                .join());

        assertThat(thrown).cause().isInstanceOfSatisfying(LnetException.class, failure -> {
            assertThat(failure.reason()).isEqualTo(Reason.NO_ROUTE);
            assertThat(failure.mayHaveArrived()).isFalse();
            assertThat(failure).hasMessageContainingAll("IPv6", far.toString());
        });
        Nid near = nodes.onTcp.nids().get(0);
        assertThat(nodes.onRdma.ping(near, Duration.ofSeconds(60)).join().nids())
                .contains(near);
    }

    @Tag("slow")
    @ParameterizedTest(name = "from tcp {0}, {1} bytes")
    @CsvSource({"true, 64", "true, 8192", "false, 64", "false, 8192"})
    void forwardingAllocatesNothing(boolean fromTcp, int length) throws Exception {
        Node client = fromTcp ? nodes.onTcp : nodes.onRdma;
        Node server = fromTcp ? nodes.onRdma : nodes.onTcp;
        server.newMatchEntry()
                .portal(PORTAL)
                .buffer(server.buffers().allocate(length))
                .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
        Transfer transfer = transfer(client, server).buffer(client.buffers().allocate(length));

        allocatedInRouter(transfer, 3000);

        // That is 8,000 messages and the smallest object has 16 bytes, so this allows for the JVM's own few.
        assertThat(allocatedInRouter(transfer, 2000)).isLessThan(16_000);
    }

    private long allocatedInRouter(Transfer transfer, int rounds) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = router.inspect(onLoop -> threads.getCurrentThreadAllocatedBytes());
        for (int i = 0; i < rounds; i++) {
            transfer.put().join();
            transfer.get().join();
        }
        return router.inspect(onLoop -> threads.getCurrentThreadAllocatedBytes()) - before;
    }
}
