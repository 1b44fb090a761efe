package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.TestNetwork;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LimitsTest {
    private final TestNetwork network = new TestNetwork(1);

    @ParameterizedTest
    @EnumSource(Limit.class)
    void eachIsShownSetCountedAndExportedOnlyOnceChanged(Limit limit) throws LnetException {
        long changed = limit.byDefault() - 1;
        try (Terminal here = new Terminal(network, "10.0.0.1@tcp")) {
            String before = here.node.export();
            assertThat(before).doesNotContain(Setting.of(limit).key());
            assertThat(here.get("global show", "global", Setting.of(limit).key()))
                    .isEqualTo(limit.byDefault());
            assertThat(here.get("stats show", "statistics", Setting.of(limit).key() + "_refusals"))
                    .isEqualTo(0L);
            here.refuses(
                    "set --name " + Setting.of(limit).key() + " --value 0",
                    "bad-argument",
                    Setting.of(limit).key(),
                    "not 0");

            here.run("set --name " + Setting.of(limit).key() + " --value " + changed);
            String after = here.node.export();
            assertThat(after).contains(Setting.of(limit).key() + ": " + changed);
            here.node.apply(before + "routing:", warning -> {});
            assertThat(here.get("global show", "global", Setting.of(limit).key()))
                    .isEqualTo(limit.byDefault());
            here.node.apply(after, warning -> {});
            assertThat(here.get("global show", "global", Setting.of(limit).key()))
                    .isEqualTo(changed);
        }
    }

    @Test
    void theBuilderCountsOverAFile() throws LnetException {
        try (Node node = network.node("10.0.0.1@tcp")
                .configText("global: {max_peers: 10, max_pinned_bytes: 8589934592}")
                .limit(Limit.PEERS, 20)
                .start()) {
            assertThat(node.export()).contains("max_peers: 20", "max_pinned_bytes: 8589934592");
        }
    }

    @Test
    void aValueOutOfRangeThrowsAtOnce() {
        assertThatThrownBy(() -> new NodeBuilder().limit(Limit.NIDS_PER_PEER, 200))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("max_nids_per_peer", "1 to 199", "200");
    }
}
