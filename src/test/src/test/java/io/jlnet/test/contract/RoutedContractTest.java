package io.jlnet.test.contract;

import java.io.IOException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** A router between tcp and o2ib changes nothing that the two ends see. */
class RoutedContractTest {
    abstract static class Routed extends DriverContract {
        private RoutedNodes nodes;

        abstract Ends choose(RoutedNodes of);

        @Override
        Ends connect() throws IOException {
            nodes = new RoutedNodes();
            nodes.addRouter();
            return choose(nodes);
        }

        @Override
        void afterClose() {
            nodes.close();
        }
    }

    @Nested
    class FromTcp extends Routed {
        @Override
        Ends choose(RoutedNodes of) {
            return Ends.of(of.onTcp, of.onRdma);
        }
    }

    @Nested
    @Tag("slow")
    class FromRdma extends Routed {
        @Override
        Ends choose(RoutedNodes of) {
            return Ends.of(of.onRdma, of.onTcp);
        }
    }
}
