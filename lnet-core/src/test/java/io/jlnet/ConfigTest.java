package io.jlnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Configuration files, as an application gives them. */
class ConfigTest {
    private final TestNetwork network = new TestNetwork(1);
    private final List<String> warnings = new ArrayList<>();

    @Test
    void filesAndTextsAreReadTogether(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("lustre.conf"),
                "options lnet accept_port=7000\noptions ko2iblnd credits=99 service=7001 ntx=4\n");
        Files.writeString(folder.resolve("old.conf.bak"), "options lnet accept=none\n");
        try (Node node = network.node("10.0.0.1@tcp")
                .config(folder)
                .configText("net: {net type: o2ib, nid: 10.0.0.1@o2ib}")
                .servicePort(8001)
                .tune(net -> net.withTos(32))
                .onConfigWarning(warnings::add)
                .start()) {
            assertThat(node.nids()).map(Nid::toString).containsExactly("10.0.0.1@tcp", "10.0.0.1@o2ib");
            assertThat(node.export()).containsOnlyOnce("credits: 99").containsPattern("(?s)tos: 32.*tos: 32");
            assertThat(((ManagedNode) node).driverSettings())
                    .extracting("acceptPort", "servicePort", "listen")
                    .containsExactly(7000, 8001, true);
            assertThat(warnings)
                    .singleElement()
                    .asString()
                    .startsWith(folder + "/lustre.conf: ")
                    .endsWith(": ntx (line 2)");
            assertThat(node.apply(node.export(), warnings::add)).isEmpty();
        }
    }

    @Test
    void aFaultIsACheckedFailureAndLeavesNothingBehind() throws LnetException {
        for (String text : List.of("glbal:\nroute: {net: tcp1, gateway: 10.0.0.2@o2ib}", "glbal:\nroute: [")) {
            NodeBuilder builder = network.node("10.0.0.1@tcp").configText(text).onConfigWarning(warnings::add);
            assertThatThrownBy(builder::start)
                    .isInstanceOf(LnetException.class)
                    .hasMessageMatching("configuration:[23]: .*");
        }
        assertThat(warnings)
                .singleElement()
                .asString()
                .startsWith("configuration:1: ")
                .containsSubsequence("'glbal'", "'global'");
        network.node("10.0.0.1@tcp").start().close();
    }
}
