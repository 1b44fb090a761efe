package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** {@link Churn} on a real device: {@code RdmaChurn NID NID CYCLES}. The kernel says what is still held. */
public final class RdmaChurn {
    private RdmaChurn() {}

    public static void main(String[] args) throws Exception {
        String before = held();
        new Churn(builder(args[0]), builder(args[1]))
                .run(
                        Integer.parseInt(args[2]),
                        () -> assertThat(held()).contains("type RC").doesNotContainPattern("VmPin:\\s+0 kB"));
        assertThat(held()).isEqualTo(before).containsPattern("VmPin:\\s+0 kB");
        System.out.println("nothing is left");
    }

    private static NodeBuilder builder(String nid) {
        return new NodeBuilder().servicePort(9871).net(NetConfig.of(Nid.parse(nid)));
    }

    private static String held() {
        String script = "for kind in qp cq mr pd cm_id; do rdma resource show $kind; done | grep -v ib_core;"
                + " grep VmPin /proc/$PPID/status";
        try (InputStream output = new ProcessBuilder("sh", "-c", script)
                .redirectErrorStream(true)
                .start()
                .getInputStream()) {
            return new String(output.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
