package io.jlnet.test.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.ManagedChannelBuilder;
import io.grpc.ServerBuilder;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.InternalNettyChannelBuilder;
import io.grpc.netty.InternalNettyServerBuilder;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.testing.TlsTesting;
import io.grpc.testing.integration.AbstractInteropTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;
import org.junit.runner.notification.Failure;

/** gRPC's own interop suite, over jlnet's tcp. Each of its tests dials only the server that it has started. */
@Tag("slow")
class InteropTest {
    private static final AtomicInteger PORTS = new AtomicInteger(20_000);

    // JUnit 4 makes the suite's instances, so they get these no other way.
    private static TcpNodes nodes;
    private static Transport serving;
    private static Transport calling;

    @ParameterizedTest
    @ValueSource(classes = {PlainText.class, Tls.class})
    void theWholeSuitePasses(Class<?> suite) throws Exception {
        try (TcpNodes pair = new TcpNodes();
                Transport server = Transport.over(pair.server);
                Transport client = Transport.over(pair.client)) {
            nodes = pair;
            serving = server;
            calling = client;

            Result result = JUnitCore.runClasses(suite);

            assertThat(result.getFailures()).map(InteropTest::describe).isEmpty();
            assertThat(result.getRunCount() - result.getAssumptionFailureCount())
                    .isEqualTo(35);
            assertThat(pair.server.counters().receivedBytes()).isGreaterThan(10 << 20);
        }
    }

    private static String describe(Failure failure) {
        return failure.getTestHeader() + ": " + failure.getTrace();
    }

    /** Set up as gRPC's own Http2NettyTest is, so that the suite checks its statistics too. */
    public static class PlainText extends AbstractInteropTest {
        private final InetSocketAddress address = nodes.serverAddress(PORTS.incrementAndGet());

        NettyServerBuilder server(InetSocketAddress address) {
            return serving.server(address);
        }

        NettyChannelBuilder client(InetSocketAddress address) {
            return calling.client(address);
        }

        @Override
        protected ServerBuilder<?> getServerBuilder() {
            NettyServerBuilder builder = server(address).maxInboundMessageSize(MAX_MESSAGE_SIZE);
            InternalNettyServerBuilder.setStatsEnabled(builder, false);
            return builder.addStreamTracerFactory(createCustomCensusTracerFactory());
        }

        @Override
        protected ManagedChannelBuilder<?> createChannelBuilder() {
            NettyChannelBuilder builder = client(address).maxInboundMessageSize(MAX_MESSAGE_SIZE);
            InternalNettyChannelBuilder.setStatsEnabled(builder, false);
            return builder.intercept(createCensusStatsClientInterceptor());
        }
    }

    public static class Tls extends PlainText {
        @Override
        NettyServerBuilder server(InetSocketAddress address) {
            try {
                return serving.server(
                        address,
                        TlsServerCredentials.create(
                                TlsTesting.loadCert("server1.pem"), TlsTesting.loadCert("server1.key")));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        NettyChannelBuilder client(InetSocketAddress address) {
            try {
                var credentials = TlsChannelCredentials.newBuilder()
                        .trustManager(TlsTesting.loadCert("ca.pem"))
                        .build();
                // The name in the certificate. It is checked, and never looked up.
                return calling.client(address, credentials).overrideAuthority("foo.test.google.fr");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
