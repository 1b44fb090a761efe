package io.jlnet.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.testsuite.transport.socket.SocketEchoTest;
import io.netty.util.Version;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each class of Netty's socket suite is run by {@link SocketSuiteTest}, or is named here with its reason. */
class SuiteCoverageTest {
    private static final Map<String, String> LEFT_OUT = Map.of(
            "(Abstract)?Datagram\\w*Test",
            "a stream has no datagrams",
            "Abstract(Client|Server)?SocketTest",
            "they hold no test",
            "SocketConnectionAttemptTest",
            "it dials an outside address",
            "SocketShutdownOutputBySelfTest",
            "its peer is a socket of the JDK",
            "SocketShutdownOutputByPeerTest",
            "its peer is a socket of the JDK; its base class runs with a stream",
            "ServerSocketSuspendTest",
            "its peers are sockets of the JDK, and Netty has disabled it",
            "SocketSslClientRenegotiateTest",
            "it needs OpenSSL's engine with renegotiation",
            "TrafficShapingHandlerTest",
            "it times a handler by the clock, for minutes",
            "SocketChannelEOFTest",
            "in 4.2 only; its peer is a socket of the JDK",
            "SocketSslLargeCertificateTest",
            "in 4.2 only; it names the NIO channels itself");

    @Test
    void noClassIsForgotten() throws Exception {
        Path path = Path.of(SocketEchoTest.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (JarFile jar = new JarFile(path.toFile())) {
            assertThat(jar.stream()
                            .map(JarEntry::getName)
                            .filter(name -> name.matches("io/netty/testsuite/transport/socket/\\w+Test\\.class"))
                            .map(name -> name.replaceAll(".*/|\\.class", ""))
                            .filter(name -> LEFT_OUT.keySet().stream().noneMatch(name::matches)))
                    .hasSameElementsAs(Stream.of(SocketSuiteTest.class.getDeclaredClasses())
                            .map(type -> type.getSuperclass().getSimpleName())
                            .toList());
        }
    }

    @Test
    void nettyHasTheVersionThatThisRunIsFor() {
        assertThat(Version.identify().values())
                .extracting(Version::artifactVersion)
                .containsOnly(System.getProperty("expected.netty"));
    }
}
