package io.jlnet.socket.internal.nio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ErrnoTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Endpoint SOMEWHERE = new Endpoint(LOOPBACK, 988);

    @Test
    void errorsOfOneClassAreToldApart() throws Exception {
        main(new String[0]);
    }

    @Test
    void alsoWhereLibcSpeaksGerman() throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-Djdk.includeInExceptions=hostInfo",
                        ErrnoTest.class.getName(),
                        "print")
                .redirectErrorStream(true);
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().put("LANGUAGE", "de");
        Process child = builder.start();
        String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(child.waitFor()).as(output).isZero();
        assumeFalse(output.contains("Connection refused"), "this host's libc gave no German messages");
    }

    public static void main(String[] arguments) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK);
                Socket first = new Socket();
                Socket second = new Socket()) {
            NioSockets sockets = NioSockets.open(new EventLoop(0, new SplittableRandom(1)));
            Endpoint taken = new Endpoint(LOOPBACK, server.getLocalPort());
            LnetException inUse = catchThrowableOfType(LnetException.class, () -> sockets.listen(taken));
            sockets.close();
            assertThat(inUse.reason()).isEqualTo(Reason.PORT_IN_USE);
            assertThat(Errno.EADDRINUSE.isRuledOutFor(new BindException("EACCES"), LOOPBACK))
                    .isTrue();

            first.setReuseAddress(true);
            first.bind(new InetSocketAddress(LOOPBACK, 0));
            first.connect(server.getLocalSocketAddress());
            second.setReuseAddress(true);
            second.bind(first.getLocalSocketAddress());
            IOException duplicate =
                    catchThrowableOfType(BindException.class, () -> second.connect(server.getLocalSocketAddress()));
            assertThat(Errno.EADDRNOTAVAIL.caused(duplicate, LOOPBACK)).isTrue();
            assertThat(Errno.EADDRNOTAVAIL.isRuledOutFor(new BindException("EACCES"), LOOPBACK))
                    .isTrue();

            IOException refused = failureOfConnecting(LOOPBACK, first.getLocalPort());
            assertThat(causeOf(refused)).isEqualTo("not-listening");
            assertThat(causeOf(new ConnectException("ETIMEDOUT"))).isEqualTo("filtered");
            assertThat(causeOf(failureOfConnecting(
                            InetAddress.getByAddress(new byte[] {127, -1, -1, -1}), first.getLocalPort())))
                    .isEqualTo("no-ip-route");
            assertThat(causeOf(new SocketException("ECONNRESET"))).isEqualTo("peer-unreachable");
            if (arguments.length > 0) {
                System.out.println(refused.getMessage());
            }
        }
    }

    private static IOException failureOfConnecting(InetAddress address, int port) {
        return catchThrowableOfType(IOException.class, () -> new Socket(address, port, LOOPBACK, 0).close());
    }

    private static String causeOf(IOException failure) {
        return NioStream.connectFailure(SOMEWHERE, SOMEWHERE, failure)
                .diagnosis()
                .cause();
    }
}
