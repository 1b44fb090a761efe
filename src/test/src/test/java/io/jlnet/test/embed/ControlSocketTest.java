package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.test.contract.LoopbackNodes;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlSocketTest {
    @Test
    void jlnetctlWorksOnAnEmbeddedNode(@TempDir Path folder) throws Exception {
        LoopbackNodes nodes = new LoopbackNodes();
        Path socket = folder.resolve("control");
        try (Node node = nodes.builder().controlSocket(socket).start();
                Node peer = nodes.builder().start()) {
            String nid = peer.nids().get(0).toString();
            assertThat(Jvm.run(0, "-jar", "../../cli/target/jlnetctl.jar", "--socket", socket.toString(), "ping", nid))
                    .contains("nid: " + nid);
            assertThat(node.counters().sent()).isPositive();

            NodeBuilder rival = nodes.builder().controlSocket(socket);
            assertThatThrownBy(rival::start).isInstanceOf(LnetException.class).hasMessageContaining(socket.toString());
            assertThat(socket).exists();
            rival.controlSocket(folder.resolve("other")).start().close();
        }
        assertThat(socket).doesNotExist();
    }
}
