package io.jlnet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.ops.control.text.JsonReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code doctor --json}, as a script would read it. */
class DoctorJsonTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    private int doctor(String... options) {
        Stream<String> first = Stream.of("--socket", folder.resolve("none").toString(), "doctor", "--json");
        return Main.run(
                Stream.concat(first, Stream.of(options)).toArray(String[]::new),
                new PrintWriter(out),
                new PrintWriter(err));
    }

    private Map<?, ?> only(String list) {
        List<?> items = (List<?>) JsonReader.read(out.toString()).get(list);
        assertThat(items).hasSize(1);
        return (Map<?, ?>) items.get(0);
    }

    @Test
    void aHostsFindingsAreOnTheOutputAndTheWorstIsTheError() throws IOException {
        Path file = Files.writeString(folder.resolve("host.json"), """
                {"format": "jlnet-doctor", "version": 1, "facts": {
                "net/e\\"0/state": "down", "net/e\\"0/mtu": "1500", "process/accept_port": "988"}}""");
        assertThat(doctor("--from", file.toString(), "--net", "tcp")).isEqualTo(156);
        assertThat(out.toString()).hasLineCount(1);
        assertThat(only("interfaces")).isEqualTo(Map.of("name", "e\"0", "state", "down", "mtu", 1500L));
        assertThat(only("findings").get("cause")).isEqualTo("interface-down");
        assertThat(JsonReader.read(err.toString()).toString()).startsWith("{manage=[{doctor={errno=-100");
    }

    @Test
    void aPortThatSpeaksAnotherProtocolIsNotLnet() throws Exception {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            CompletableFuture<Integer> status = CompletableFuture.supplyAsync(
                    () -> doctor("--peer", "127.0.0.1@tcp44", "--accept-port", "" + other.getLocalPort()));
            try (Socket dialled = other.accept()) {
                dialled.getOutputStream().write("SSH-2.0-made-up\r\n".getBytes(StandardCharsets.US_ASCII));
                assertThat(status.get()).isEqualTo(185);
            }
        }
        assertThat(only("paths").toString()).contains("connect=ok, handshake=failed, ping=skipped");
        assertThat(only("findings").get("cause")).isEqualTo("not-lnet");
    }
}
