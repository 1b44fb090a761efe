package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.Reason;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The socket of an embedded node that has only lo. */
class ControlServerTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    @TempDir
    Path folder;

    private Path socket;
    private ManagedNode node;
    private ControlServer server;

    @BeforeEach
    void open() throws Exception {
        socket = folder.resolve("run/s");
        node = (ManagedNode) new NodeBuilder().start();
        server = ControlServer.open(node, socket);
    }

    @AfterEach
    void close() {
        server.close();
        node.close();
    }

    private Reply call(String command, Map<String, String> arguments) throws IOException {
        return ControlClient.call(socket, new Request(command, arguments), TIMEOUT);
    }

    private SocketChannel connect() throws IOException {
        return SocketChannel.open(UnixDomainSocketAddress.of(socket));
    }

    private String exchange(String line) throws IOException {
        try (SocketChannel client = connect();
                LineChannel channel = new LineChannel(client)) {
            channel.write(line + "\n", System.nanoTime() + TIMEOUT.toNanos());
            return new BufferedReader(channel.reader(1 << 20, TIMEOUT)).readLine();
        }
    }

    @Test
    void speaksTheDocumentedProtocol() throws Exception {
        assertThat(exchange("{\"version\":1,\"command\":\"net show\",\"arguments\":{\"net\":\"lo\"}}"))
                .isEqualTo(
                        "{\"version\":1,\"result\":{\"net\":[{\"net type\":\"lo\",\"local NI(s)\":[{\"nid\":\"0@lo\","
                                + "\"status\":\"up\"}]}]},\"lines\":[],\"warnings\":[],\"errors\":[]}");
    }

    @Test
    void showsWhatWasReallyCounted() throws Exception {
        assertThat(call("ping", Map.of("nids", "0@lo")).errors()).isEmpty();
        assertThat(call("net show", Map.of("verbose", "2")).toJson())
                .contains("\"send_count\":2", "\"sent_stats\":{\"put\":0,\"get\":1,\"reply\":1,\"ack\":0,\"hello\":0}");
        assertThat(call("net show", Map.of("verbose", "1")).toJson())
                .contains("statistics")
                .doesNotContain("sent_stats");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"version\":2,\"command\":\"net show\"} | protocol-error | version 2",
                "hello | protocol-error | JSON",
                "{\"version\":1} | protocol-error | command",
                "{\"version\":1,\"command\":\"ping\",\"arguments\":{\"timeout\":1}} | protocol-error | timeout",
                "{\"version\":1,\"command\":\"frob\"} | bad-argument | frob",
                "{\"version\":1,\"command\":\"net show\",\"arguments\":{\"new\":\"1\"}} | bad-argument | --new",
                "{\"version\":1,\"command\":\"lnet unconfigure\"} | not-allowed | application",
                "{\"version\":1,\"command\":\"lnet configure\",\"arguments\":{\"accept\":\"all\"}} | not-allowed | application"
            })
    void refusesWithTheCauseAndCarriesOn(String line, String cause, String descr) throws Exception {
        Problem problem = Reply.fromJson(exchange(line)).errors().get(0);
        assertThat(problem.cause()).isEqualTo(cause);
        assertThat(problem.descr()).contains(descr);
        assertThat(call("net show", Map.of()).errors()).isEmpty();
    }

    @Test
    void aRequestIsBounded() throws Exception {
        assertThat(exchange("x".repeat(Request.MAX_BYTES + 1)))
                .contains("protocol-error", String.valueOf(Request.MAX_BYTES));
    }

    @Test
    void aClientRefusesAnOversizedRequestBeforeItConnects() {
        // Each of these characters takes six bytes in JSON.
        Request request = new Request("import", Map.of("text.0", "\u00e9".repeat(Request.MAX_BYTES / 6 + 1)));

        assertThatThrownBy(() -> ControlClient.call(folder.resolve("absent"), request, TIMEOUT))
                .hasFieldOrPropertyWithValue("reason", Reason.BAD_ARGUMENT);
    }

    @Test
    void stalledClientsHoldUpNeitherOthersNorTheClose() throws Exception {
        List<SocketChannel> stalled = new ArrayList<>();
        try {
            for (int i = 0; i < ControlServer.MAX_CLIENTS + 8; i++) {
                stalled.add(connect());
            }
            assertThat(call("net show", Map.of()).result()).containsKey("net");
            assertThat(Channels.newInputStream(stalled.get(0)).read())
                    .as("the oldest was dropped")
                    .isEqualTo(-1);
            server.close();
            assertThat(Channels.newInputStream(stalled.get(stalled.size() - 1)).read())
                    .isEqualTo(-1);
            assertThat(socket.getParent()).isEmptyDirectory();
            assertThat(call("net show", Map.of())).isNull();
        } finally {
            for (SocketChannel client : stalled) {
                client.close();
            }
        }
    }

    @Test
    void isPrivateToItsOwner() throws Exception {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                .isEqualTo("rw-------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket.getParent())))
                .isEqualTo("rwx------");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThatThrownBy(() -> ControlServer.open(node, socket.resolveSibling("t")))
                .hasFieldOrPropertyWithValue("reason", Reason.NOT_ALLOWED)
                .hasMessageContaining(folder + " ");
    }

    @Test
    void looksAtEachFolderThatALinkLeadsThrough() throws Exception {
        Path open = Files.createDirectory(folder.resolve("open"));
        Files.createSymbolicLink(open.resolve("back"), socket.getParent());
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("open/back"));
        ControlServer.open(node, link.resolve("t")).close();

        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
        for (String name : List.of("t", "new/t")) {
            assertThatThrownBy(() -> ControlServer.open(node, link.resolve(name)))
                    .hasFieldOrPropertyWithValue("reason", Reason.NOT_ALLOWED)
                    .hasMessageContaining(open + " ");
        }
        assertThat(socket.resolveSibling("new")).doesNotExist();
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        assertThatThrownBy(() -> ControlServer.open(node, loop.resolve("t")))
                .hasFieldOrPropertyWithValue("reason", Reason.BAD_ARGUMENT)
                .hasMessageContaining(loop.toString());
    }

    @Test
    void opensNoFileBesideItThroughALink() throws Exception {
        Path kept = Files.writeString(folder.resolve("kept"), "kept");
        Files.createLink(Path.of(socket + ".hard"), kept);
        Files.createSymbolicLink(Path.of(socket + ".soft"), kept);
        assertThatThrownBy(() -> SocketFiles.openBeside(socket, ".hard"))
                .hasFieldOrPropertyWithValue("reason", Reason.NOT_ALLOWED)
                .hasMessageContaining(socket + ".hard");
        assertThatThrownBy(() -> SocketFiles.openBeside(socket, ".soft")).isInstanceOf(IOException.class);
    }

    @Test
    void replacesOnlyTheSocketOfANodeThatHasGone() throws Exception {
        assertThatThrownBy(() -> ControlServer.open(node, socket))
                .hasFieldOrPropertyWithValue("reason", Reason.PORT_IN_USE);
        Path file = Files.writeString(folder.resolve("file"), "kept");
        assertThatThrownBy(() -> ControlServer.open(node, file))
                .hasFieldOrPropertyWithValue("reason", Reason.BAD_ARGUMENT)
                .hasMessageContaining(file.toString());
        assertThat(file).hasContent("kept");
        assertThatThrownBy(() -> ControlServer.open(node, folder.resolve("s".repeat(100))))
                .hasFieldOrPropertyWithValue("reason", Reason.BAD_ARGUMENT)
                .hasMessageContaining(" 106 ");

        server.close();
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(socket))
                .close();
        assertThat(call("net show", Map.of())).isNull();
        server = ControlServer.open(node, socket);
        assertThat(call("net show", Map.of()).result()).containsKey("net");
    }

    @Test
    void aClientGivesUpOnASilentNode() throws Exception {
        Path silent = folder.resolve("silent");
        try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(UnixDomainSocketAddress.of(silent));
            assertThatThrownBy(
                            () -> ControlClient.call(silent, new Request("net show", Map.of()), Duration.ofMillis(50)))
                    .hasFieldOrPropertyWithValue("reason", Reason.TIMED_OUT);
        }
    }
}
