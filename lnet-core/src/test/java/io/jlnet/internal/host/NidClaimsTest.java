package io.jlnet.internal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.net.DatagramSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class NidClaimsTest {
    private static final Nid NID = Nid.parse("127.77.1.19@tcp47");
    private static final HostInterface CHOSEN = new HostInterface(NID, "lo", 0);
    private static final int PORT = 19_988;
    private static final int LOCK = 61_094;

    private final LinuxHost host = new LinuxHost();

    @TempDir
    Path root;

    private static void assertRefused(Reason reason, String text, ThrowingCallable call) {
        assertThatThrownBy(call).hasFieldOrPropertyWithValue("reason", reason).hasMessageContaining(text);
    }

    private static String doctorsView(Path root) {
        return new PortHolders(new HostFiles(root)).of(NID, false, PORT);
    }

    @Test
    void clientsTakeTurnsAndANodeKeepsThemOut() throws Exception {
        Host.Claim first = host.borrow(CHOSEN, PORT);
        assertRefused(Reason.BUSY, "a client", () -> host.borrow(CHOSEN, PORT));
        assertThat(first.renew()).isNull();
        assertThat(doctorsView(Path.of("/"))).isNull();
        first.close();

        Host.Claim node = host.claim(CHOSEN, PORT, true);
        assertRefused(Reason.NID_IN_USE, "another node", () -> host.borrow(CHOSEN, PORT));
        assertRefused(Reason.NID_IN_USE, "another node", () -> host.claim(CHOSEN, PORT + 1, true));
        node.close();
        host.borrow(CHOSEN, PORT).close();
    }

    @Test
    void aClientIsToldOfANodeThatStarts() throws Exception {
        Host.Claim client = host.borrow(CHOSEN, PORT);
        FutureTask<Host.Claim> start = new FutureTask<>(() -> host.claim(CHOSEN, PORT, true));
        new Thread(start).start();
        while (client.renew() == null) {
            Thread.sleep(5);
        }
        client.close();

        Host.Claim node = start.get();
        assertRefused(Reason.NID_IN_USE, "another node", () -> host.borrow(CHOSEN, PORT));
        node.close();
    }

    @Test
    void aNodeStartsBesideAnotherProgramsSocketAndTakesTheLockLater() throws Exception {
        Host.Claim node;
        try (DatagramSocket other = new DatagramSocket(LOCK, NID.inetAddress())) {
            assertThat(doctorsView(Path.of("/"))).isNull();
            assertRefused(
                    Reason.NID_IN_USE,
                    "another program has UDP port " + other.getLocalPort(),
                    () -> host.claim(CHOSEN, PORT, false));
            node = host.claim(CHOSEN, PORT, true);
            assertRefused(Reason.NID_IN_USE, "another node", () -> host.claim(CHOSEN, PORT + 1, true));
        }
        // The lock is free now, and only the request shows the node.
        assertRefused(Reason.NID_IN_USE, "another node", () -> host.borrow(CHOSEN, PORT));
        assertRefused(Reason.NID_IN_USE, "another node", () -> host.claim(CHOSEN, PORT, true));
        assertThat(doctorsView(Path.of("/"))).contains("another node");
        assertThat(host.addressesWithTcpNids()).contains(NID.inetAddress());

        assertThat(node.renew()).isNull();
        assertThat(NidLock.tryTake(NID)).isNull();
        node.close();
        host.borrow(CHOSEN, PORT).close();
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }

    private static String socket(int local, int remote, String state, int uid) {
        return " 0: 13014D7F:%04X 13014D7F:%04X %s 0:0 00:0 0 %d 0 4711\n".formatted(local, remote, state, uid);
    }

    @Test
    void onlyRootOutranksANodeAndOnlyAnUnprivilegedOneOnAnotherPort() throws Exception {
        write("proc/net/udp", socket(LOCK, LOCK, "01", 1000));
        write("proc/self/status", "Uid:\t1001\t1001\t1001\t1001\n");
        assertThat(doctorsView(root)).contains("uid 1000");
        write("proc/self/status", "Uid:\t0\t0\t0\t0\n");
        assertThat(doctorsView(root)).isNull();

        write("proc/net/tcp", socket(PORT, 0, "0A", 1000));
        assertThat(doctorsView(root)).contains("uid 1000");

        write("proc/net/tcp", "");
        write("proc/77/status", "CapEff:\t0000000000000400\n");
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve("proc/77/fd")).resolve("5"), Path.of("socket:[4711]"));
        assertThat(doctorsView(root)).contains("pid 77");
    }

    @Test
    void anotherUsersRequestCountsOnlyFromAPortThatItCouldServe() throws Exception {
        write("proc/self/status", "Uid:\t1001\t1001\t1001\t1001\n");
        write("proc/net/udp", socket(40_000, LOCK, "01", 1000));
        assertThat(doctorsView(root)).isNull();
        write("proc/net/udp", socket(PORT, LOCK, "01", 1000));
        assertThat(doctorsView(root)).contains("uid 1000");
        write("proc/net/udp", socket(40_000, LOCK, "01", 0));
        assertThat(doctorsView(root)).contains("uid 0");
    }
}
