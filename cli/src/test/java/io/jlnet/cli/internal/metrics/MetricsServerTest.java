package io.jlnet.cli.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.metrics.Metric;
import io.jlnet.internal.rpc.metrics.Histogram;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsServerTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private static String ask(int port, String request) throws IOException {
        try (Socket client = new Socket(LOOPBACK, port)) {
            client.getOutputStream().write((request + "\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
            return new String(client.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Test
    void servesAScrapeBesideStalledAndConfusedClients() throws Exception {
        try (ManagedNode node = (ManagedNode) new NodeBuilder().start()) {
            node.ping(Nid.LO, Duration.ofSeconds(20)).get();
            int port;
            try (ServerSocket taken = new ServerSocket(0, 1, LOOPBACK)) {
                port = taken.getLocalPort();
                assertThatThrownBy(() -> MetricsServer.open(node, "" + port))
                        .hasFieldOrPropertyWithValue("reason", Reason.PORT_IN_USE);
            }
            MetricsServer server = MetricsServer.open(node, "" + port);
            try (server;
                    Socket stalled = new Socket(LOOPBACK, port)) {
                stalled.getOutputStream().write('G');
                assertThat(ask(port, "nonsense")).startsWith("HTTP/1.1 400");
                assertThat(ask(port, "GET /other HTTP/1.1")).startsWith("HTTP/1.1 404");
                assertThat(ask(port, "PUT /metrics HTTP/1.1")).startsWith("HTTP/1.1 405");
                assertThat(ask(port, "GET /metrics HTTP/1.1"))
                        .startsWith("HTTP/1.1 200")
                        .contains(
                                "text/plain; version=0.0.4",
                                "# TYPE jlnet_interface_sent_messages_total counter\n",
                                "\njlnet_interface_sent_messages_total{nid=\"0@lo\"} 2.0\n",
                                "\njlnet_interface_health{nid=\"0@lo\"} 1000.0\n");
            }
        }
    }

    @Test
    void timesAreAHistogramInSeconds() throws Exception {
        Histogram times = new Histogram(Collections.nCopies(Histogram.BUCKETS, 1L), 1_500_000);
        assertThat(Exposition.of(List.of(new Metric("a.b", true, "Help.", Map.of(), Map.of(Map.of(), times), null))))
                .asString(StandardCharsets.UTF_8)
                .contains(
                        "# TYPE a_b_seconds histogram\n",
                        "\na_b_seconds_bucket{le=\"0.001\"} 4\n",
                        "\na_b_seconds_bucket{le=\"+Inf\"} 19\n",
                        "\na_b_seconds_count 19\n",
                        "\na_b_seconds_sum 1.5\n");
    }

    @Test
    void labelValuesAreEscaped() throws Exception {
        Metric metric = new Metric("a.b", false, "Help.", Map.of(Map.of("key", "\"\\\n"), 1L));
        assertThat(Exposition.of(List.of(metric)))
                .asString(StandardCharsets.UTF_8)
                .endsWith("\na_b{key=\"\\\"\\\\\\n\"} 1.0\n");
    }

    @ParameterizedTest
    @CsvSource({"9988,127.0.0.1", "localhost:9988,127.0.0.1", "0.0.0.0:9988,0.0.0.0", "[::1]:9988,::1"})
    void readsAnAddress(String text, String host) {
        assertThat(ListenAddress.parse(text)).isEqualTo(new InetSocketAddress(host, 9988));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "65536", ":80", "127.0.0.1", "127.0.0.256:80", "name:80", "::1:80", "[1:2]:80"})
    void refusesABadOne(String text) {
        assertThatThrownBy(() -> ListenAddress.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("--metrics");
    }
}
