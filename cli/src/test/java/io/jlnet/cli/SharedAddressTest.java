package io.jlnet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.TestNetwork;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.metrics.Metrics;
import io.jlnet.internal.ops.control.ControlServer;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** jlnetctl on embedded servers and clients that share a loopback address. */
class SharedAddressTest {
    private static final String ADDRESS = "127.0.18.7";
    private static final Nid PLAIN = Nid.parse(ADDRESS + "@tcp");

    private record Result(int status, String out, String err) {}

    @TempDir
    Path folder;

    private final List<Node> nodes = new ArrayList<>();

    @BeforeEach
    void useOwnFolder() {
        System.setProperty("jlnet.nodes", folder.toString());
    }

    @AfterEach
    void close() {
        nodes.forEach(Node::close);
        System.clearProperty("jlnet.nodes");
    }

    private static NodeBuilder builder() {
        return new NodeBuilder().net(NetConfig.of(PLAIN));
    }

    private Node start(NodeBuilder builder) throws IOException {
        Node node = builder.start();
        nodes.add(node);
        return node;
    }

    private static Nid nid(Node node) {
        return node.nids().get(0);
    }

    private static Result run(String line) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(line.split(" ", 0), new PrintWriter(out), new PrintWriter(err));
        return new Result(status, out.toString(), err.toString());
    }

    private static String ok(Node on, String line) {
        Result result = run("--node " + nid(on) + " " + line);
        assertThat(result.status).as("%s: %s", line, result).isZero();
        return result.out;
    }

    @Test
    void listsAndPicksNodesAndLeavesNothingBehind() throws IOException {
        Path killed = folder.resolve("node-999999999-1");
        try (ServerSocketChannel dead = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            dead.bind(UnixDomainSocketAddress.of(killed));
        }
        Node server = start(builder().port(0));
        assertThat(killed).doesNotExist();
        Node client = start(builder().dialOnly().controlSocket(folder.resolve("named")));
        Node hidden = start(builder().dialOnly().unlisted());
        start(new TestNetwork(1).node("10.0.0.1@tcp"));

        long pid = ProcessHandle.current().pid();
        assertThat(run("node list").out)
                .contains("pid: " + pid, nid(server).toString(), nid(client).toString(), folder + "/named")
                .doesNotContain(nid(hidden).toString(), "10.0.0.1");
        assertThat(run("list_nids --node " + nid(server).port()).out).isEqualTo(nid(server) + "\n");
        assertThat(run("list_nids --node " + pid).err).contains("fits 2 nodes");
        assertThat(run("list_nids --node " + nid(hidden)).err).contains("no node of this user");
        server.close();
        client.close();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSecondNodeLeavesTheDefaultSocketToTheFirst() throws IOException {
        Path usual = folder.resolve("usual");
        Node first = start(builder().port(0).controlSocket(usual));
        Node second = start(builder().port(0).unlisted());
        ControlServer own = ControlServer.openFor((ManagedNode) second, usual, true, true);
        try (own) {
            assertThat(ok(second, "list_nids")).isEqualTo(nid(second) + "\n");
        }
        assertThat(run("list_nids --socket " + usual).out).isEqualTo(nid(first) + "\n");
    }

    @Test
    void aFolderThatCannotBeMadeDoesNotStopANode() throws IOException {
        System.setProperty("jlnet.nodes", Files.createFile(folder.resolve("file")) + "/below");
        assertThat(nid(start(builder().dialOnly())).isClient()).isTrue();
    }

    @Test
    void commandsTakeAPort() throws IOException {
        Node server = start(builder().port(0));
        Node other = start(builder().port(0));
        Node client = start(builder().dialOnly());
        Nid to = nid(server);
        ok(server, "selftest serve");
        for (Node from : List.of(other, client)) {
            assertThat(ok(from, "ping --source " + PLAIN + " " + to)).contains("nid: " + to);
            assertThat(ok(from, "ping 0-" + to + " 10")).contains(to.toString());
            assertThat(ok(from, "discover " + to)).contains("nid: " + to);
            assertThat(ok(from, "doctor --peer " + to)).contains(to.toString());
            ok(from, "selftest --to " + to + " --test write --size 64k --check full --seconds 0.1 --warm-up 0");
            ok(from, "peer set --health 900 --nid " + to);
        }
        assertThat(ok(server, "peer show --nid " + nid(client)))
                .contains(nid(client).toString())
                .doesNotContain(nid(other).toString());
        assertThat(Metrics.read((ManagedNode) server).toString())
                .contains(nid(other).toString())
                .doesNotContain(nid(client).toString());
        assertThat(Metrics.read((ManagedNode) client).toString())
                .doesNotContain(nid(client).toString());

        ok(server, "fault drop add -s " + nid(other) + " -d " + to + " -r 1");
        ok(client, "ping " + to);
        assertThat(run("--node " + nid(other) + " ping --timeout 0.1 " + to).status)
                .isNotZero();
        ok(server, "disconnect " + nid(other));
        assertThat(ok(server, "conn_list")).contains(nid(client).toString());
        assertThat(run("--node " + nid(client) + " route add --net tcp5 --gateway " + to).err)
                .contains("port");
        ok(client, "peer del --prim_nid " + to);
        ok(client, "net del --nid " + PLAIN);
        assertThat(client.nids()).isEmpty();
    }

    @Test
    void anExportHasThePortAndNoClientId() throws IOException {
        Node server = start(new NodeBuilder().net(NetConfig.of(PLAIN.withPort(0))));
        Node client = start(builder().dialOnly());
        Nid before = nid(server);
        ok(server, "peer add --prim_nid " + nid(client));
        ok(server, "peer add --prim_nid " + PLAIN);
        assertThat(ok(server, "global show")).contains(" port: " + before.port());
        for (Node node : List.of(server, client)) {
            String export = node.export();
            assertThat(export).doesNotContain(":c");
            node.apply(export, warning -> {});
            assertThat(node.export()).isEqualTo(export);
            assertThat(node.apply(export, warning -> {})).isEmpty();
        }
        String export = server.export();
        assertThat(export).contains("primary nid: " + PLAIN);
        assertThat(server.apply(export.replace(" credits: 256", " credits: 512"), warning -> {}))
                .isNotEmpty();
        assertThat(server.nids()).containsExactly(before);
        String shown = ok(server, "net show");
        server.close();
        for (String text : List.of(export, shown)) {
            try (Node again = new NodeBuilder().configText(text).start()) {
                assertThat(again.nids()).containsExactly(before);
            }
        }
    }

    @Test
    void aTakenPortIsNamed() throws IOException {
        int port = nid(start(builder().port(0))).port();
        assertThatThrownBy(() -> start(builder().port(port))).hasMessageContaining("port " + port + " of " + PLAIN);
    }

    @Test
    void aModulesAcceptPortDoesNotStopANodeWithAPort() throws IOException {
        Node server = start(builder().port(0).configText("options lnet accept_port=9988"));
        ok(start(builder().dialOnly()), "ping " + nid(server));
    }

    @Test
    void listsAndFilesKeepPorts() throws IOException {
        NidList list = NidList.parse("10.0.0.[1-2]:9001@tcp,[2001:db8::1]:9002@tcp 10.0.0.3@tcp");
        assertThat(list.expand(9))
                .hasToString("[10.0.0.1:9001@tcp, 10.0.0.2:9001@tcp, [2001:db8::1]:9002@tcp, 10.0.0.3@tcp]");
        assertThat(List.of("10.0.0.1:9001", "10.0.0.1:9002", "10.0.0.1", "10.0.0.3:7"))
                .map(text -> list.contains(Nid.parse(text)))
                .containsExactly(true, false, false, true);
        assertThatThrownBy(() -> builder().allow(list)).hasMessageContaining("leave the port out");
        builder().allow(NidList.parse("2001:db8::/64@tcp ::1@tcp"));

        Path file = Files.writeString(folder.resolve("f"), "peer:\n  - primary nid: [2001:db8::1]:9002@tcp\n");
        assertThat(run("convert " + file).out).contains("primary nid: \"[2001:db8::1]:9002@tcp\"");
    }
}
