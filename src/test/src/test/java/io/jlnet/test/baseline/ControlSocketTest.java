package io.jlnet.test.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.lnet.Node;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bytes between jlnetctl and a node, taken by a relay. Only prose and readings are left out. */
class ControlSocketTest {
    private final List<String> exchanges = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @Test
    void areAsRecorded() throws Exception {
        Path file = Files.writeString(folder.resolve("file"), "# \u00e9 \"\\\t\npeer: {primary nid: 10.0.0.2@tcp}\n");
        Path real = folder.resolve("node");
        Path relay = folder.resolve("relay");
        Node node = new TestNetwork(1).node("10.0.0.1@tcp").controlSocket(real).start();
        try (node;
                ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(UnixDomainSocketAddress.of(relay));
            new Thread(() -> relay(listener, real)).start();
            for (String line : List.of(
                    "net show --net lo",
                    "list_nids",
                    "which_nid 10.0.0.1@tcp 10.0.0.2@tcp",
                    "import --add " + file,
                    "peer list",
                    "set numa_range 5",
                    "fault drop add -s *@tcp9 -d * -r 2 -m PUT -m GET",
                    "top --count 1 --interval 0.1")) {
                assertThat(Printed.by(relay, line).status()).as(line).isZero();
            }
            assertThat(Printed.by(relay, "net del --net tcp9").status()).isEqualTo(254);
        }
        Baseline.STORED.check("control-socket.txt", exchanges);
    }

    private void relay(ServerSocketChannel listener, Path real) {
        while (listener.isOpen()) {
            try (SocketChannel client = listener.accept();
                    SocketChannel node = SocketChannel.open(UnixDomainSocketAddress.of(real))) {
                String request = read(client);
                write(node, request);
                String reply = read(node);
                exchanges.add(request.replace(folder.toString(), "") + " => " + steady(request, reply));
                write(client, reply);
            } catch (IOException e) {
                assertThat(listener.isOpen()).as("%s", e).isFalse();
            }
        }
    }

    private static String steady(String request, String reply) {
        return request.contains("top sample")
                ? reply.replaceAll("\"pid\":[0-9]+", "\"pid\":N").replaceAll("(@\\w+\"),-?[0-9]+,-?[0-9]+", "$1,N,N")
                : reply.replaceAll("(\"(?:descr|evidence|fix)\":|\"warnings\":\\[)\"[^\"]*\"", "$1\"...\"");
    }

    private static String read(SocketChannel from) throws IOException {
        return new BufferedReader(Channels.newReader(from, StandardCharsets.UTF_8)).readLine();
    }

    private static void write(SocketChannel to, String line) throws IOException {
        to.write(StandardCharsets.UTF_8.encode(line + "\n"));
    }
}
