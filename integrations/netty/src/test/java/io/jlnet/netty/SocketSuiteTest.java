package io.jlnet.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Streams;
import io.jlnet.stream.Stream;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.testsuite.transport.TestsuitePermutation.BootstrapComboFactory;
import io.netty.testsuite.transport.TestsuitePermutation.BootstrapFactory;
import io.netty.testsuite.transport.socket.AbstractSocketReuseFdTest;
import io.netty.testsuite.transport.socket.AbstractSocketShutdownOutputByPeerTest;
import io.netty.testsuite.transport.socket.CompositeBufferGatheringWriteTest;
import io.netty.testsuite.transport.socket.SocketAddressesTest;
import io.netty.testsuite.transport.socket.SocketAutoReadTest;
import io.netty.testsuite.transport.socket.SocketBufReleaseTest;
import io.netty.testsuite.transport.socket.SocketCancelWriteTest;
import io.netty.testsuite.transport.socket.SocketChannelNotYetConnectedTest;
import io.netty.testsuite.transport.socket.SocketCloseForciblyTest;
import io.netty.testsuite.transport.socket.SocketConditionalWritabilityTest;
import io.netty.testsuite.transport.socket.SocketConnectTest;
import io.netty.testsuite.transport.socket.SocketDataReadInitialStateTest;
import io.netty.testsuite.transport.socket.SocketEchoTest;
import io.netty.testsuite.transport.socket.SocketExceptionHandlingTest;
import io.netty.testsuite.transport.socket.SocketFileRegionTest;
import io.netty.testsuite.transport.socket.SocketFixedLengthEchoTest;
import io.netty.testsuite.transport.socket.SocketGatheringWriteTest;
import io.netty.testsuite.transport.socket.SocketHalfClosedTest;
import io.netty.testsuite.transport.socket.SocketMultipleConnectTest;
import io.netty.testsuite.transport.socket.SocketObjectEchoTest;
import io.netty.testsuite.transport.socket.SocketReadPendingTest;
import io.netty.testsuite.transport.socket.SocketRstTest;
import io.netty.testsuite.transport.socket.SocketSpdyEchoTest;
import io.netty.testsuite.transport.socket.SocketSslEchoTest;
import io.netty.testsuite.transport.socket.SocketSslGreetingTest;
import io.netty.testsuite.transport.socket.SocketSslSessionReuseTest;
import io.netty.testsuite.transport.socket.SocketStartTlsTest;
import io.netty.testsuite.transport.socket.SocketStringEchoTest;
import io.netty.testsuite.transport.socket.WriteBeforeRegisteredTest;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Netty's own socket tests, over tcp on loopback. {@link SuiteCoverageTest} names those that are left out. */
@Tag("slow")
class SocketSuiteTest {
    private static final List<ByteBufAllocator> ALLOCATORS = List.of(ByteBufAllocator.DEFAULT);

    private static NodePair pair;

    @BeforeAll
    static void start() throws IOException {
        pair = NodePair.onLoopback("default");
    }

    @AfterAll
    static void stop() {
        pair.close();
    }

    private static List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> bothEnds() {
        return List.of(new BootstrapComboFactory<>() {
            @Override
            public ServerBootstrap newServerInstance() {
                return pair.serverBootstrap();
            }

            @Override
            public Bootstrap newClientInstance() {
                return pair.clientBootstrap();
            }
        });
    }

    @Nested
    class Addresses extends SocketAddressesTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }

        @Override
        protected void assertAddress(SocketAddress address) {
            assertThat(((InetSocketAddress) address).getAddress()).isEqualTo(NetUtil.LOCALHOST4);
            assertThat(((InetSocketAddress) address).getPort()).isPositive();
        }
    }

    @Nested
    class AutoRead extends SocketAutoReadTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class BufRelease extends SocketBufReleaseTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class CancelWrite extends SocketCancelWriteTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class ChannelNotYetConnected extends SocketChannelNotYetConnectedTest {
        @Override
        protected List<BootstrapFactory<Bootstrap>> newFactories() {
            return List.of(pair::clientBootstrap);
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }

        @Override
        @Test
        @Disabled("It connects to a server of the JDK's sockets; ChannelTest has the same case")
        public void readMustBePendingUntilChannelIsActive(TestInfo info) {}
    }

    @Nested
    class CloseForcibly extends SocketCloseForciblyTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class CompositeBufferGatheringWrite extends CompositeBufferGatheringWriteTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class ConditionalWritability extends SocketConditionalWritabilityTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class Connect extends SocketConnectTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class DataReadInitialState extends SocketDataReadInitialStateTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class Echo extends SocketEchoTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class ExceptionHandling extends SocketExceptionHandlingTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class FileRegion extends SocketFileRegionTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class FixedLengthEcho extends SocketFixedLengthEchoTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class GatheringWrite extends SocketGatheringWriteTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class HalfClosed extends SocketHalfClosedTest {
        @Override
        @Test
        @EnabledIfSystemProperty(
                named = "suite.whole",
                matches = "true",
                disabledReason = "It gives a reset only 200 ms to arrive; ChannelTest has the case without a clock")
        public void testAutoCloseFalseDoesShutdownOutput(TestInfo info) throws Throwable {
            super.testAutoCloseFalseDoesShutdownOutput(info);
        }

        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class MultipleConnect extends SocketMultipleConnectTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class ObjectEcho extends SocketObjectEchoTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class ReadPending extends SocketReadPendingTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class ReuseFd extends AbstractSocketReuseFdTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }

        @Override
        protected SocketAddress newSocketAddress() {
            return new InetSocketAddress(NetUtil.LOCALHOST4, 0);
        }
    }

    @Nested
    class Rst extends SocketRstTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class ShutdownOutputByPeer extends AbstractSocketShutdownOutputByPeerTest<AtomicReference<Stream>> {
        @Override
        protected List<BootstrapFactory<ServerBootstrap>> newFactories() {
            return List.of(pair::serverBootstrap);
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }

        @Override
        protected AtomicReference<Stream> newSocket() {
            return new AtomicReference<>();
        }

        @Override
        protected void connect(AtomicReference<Stream> socket, SocketAddress address) {
            socket.set(Streams.of(pair.client)
                    .connect(pair.serverNid(), ((InetSocketAddress) address).getPort(), Duration.ofMinutes(1))
                    .join());
        }

        @Override
        protected void write(AtomicReference<Stream> socket, int data) throws IOException {
            socket.get().channel().write(ByteBuffer.wrap(new byte[] {(byte) data}));
        }

        @Override
        protected void shutdownOutput(AtomicReference<Stream> socket) {
            socket.get().shutdownOutput();
        }

        @Override
        protected void close(AtomicReference<Stream> socket) {
            socket.get().close();
        }
    }

    @Nested
    class SpdyEcho extends SocketSpdyEchoTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class SslEcho extends SocketSslEchoTest {
        /** Hides the suite's arguments, to take every seventh unless {@code -Dsuite.whole=true}. */
        public static Collection<Object[]> data() throws Exception {
            List<Object[]> all = List.copyOf(SocketSslEchoTest.data());
            int step = Boolean.getBoolean("suite.whole") ? 1 : 7;
            return IntStream.iterate(0, at -> at < all.size(), at -> at + step)
                    .mapToObj(all::get)
                    .toList();
        }

        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class SslGreeting extends SocketSslGreetingTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class SslSessionReuse extends SocketSslSessionReuseTest {
        /** Hides the suite's arguments, some of which need OpenSSL. */
        public static Collection<Object[]> jdkAndOpenSSL() throws Exception {
            return jdkOnly();
        }

        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class StartTls extends SocketStartTlsTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class StringEcho extends SocketStringEchoTest {
        @Override
        protected List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> newFactories() {
            return bothEnds();
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }

    @Nested
    class WriteBeforeRegistered extends WriteBeforeRegisteredTest {
        @Override
        protected List<BootstrapFactory<Bootstrap>> newFactories() {
            return List.of(pair::clientBootstrap);
        }

        @Override
        protected List<ByteBufAllocator> newAllocators() {
            return ALLOCATORS;
        }
    }
}
