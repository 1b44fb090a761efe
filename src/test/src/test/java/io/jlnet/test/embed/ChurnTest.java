package io.jlnet.test.embed;

import io.jlnet.test.contract.LoopbackNodes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ChurnTest {
    @Test
    void aFewCyclesLeaveNothingBehind() throws Exception {
        churn(10);
    }

    @Test
    @Tag("slow")
    @Timeout(600)
    void aThousandCyclesLeaveNothingBehind() throws Exception {
        churn(1000);
    }

    private static void churn(int cycles) throws Exception {
        LoopbackNodes nodes = new LoopbackNodes();
        new Churn(nodes.builder(), nodes.builder()).run(cycles, () -> {});
    }
}
