package io.jlnet.test.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import io.jlnet.o2ib.fake.DeviceProfile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Each driver with a rule that holds every message back, even the kinds for which nothing else puts a verdict off. */
@Tag("slow")
class DelayedContractTest {
    private static DriverContract.Ends delayed(DriverContract.Ends ends) throws LnetException {
        NidList all = NidList.parse("*");
        FaultRule rule = new FaultRule(all, all, 0, 0b1111, 1, Duration.ZERO, Duration.ofMillis(1));
        for (Node node : List.of(ends.client(), ends.server())) {
            ((ManagedNode) node).administer(admin -> admin.addFault(rule));
        }
        return ends;
    }

    @Nested
    class Tcp extends TcpContractTest {
        @Override
        Ends connect() throws IOException {
            return delayed(super.connect());
        }
    }

    @Nested
    class InMemoryVerbs extends InMemoryVerbsContractTest.OnFabric {
        InMemoryVerbs() {
            super(DeviceProfile.SOFT_ROCE, config -> config);
        }

        @Override
        Ends connect() throws LnetException {
            Ends ends = delayed(super.connect());
            ManagedNode client = (ManagedNode) ends.client();
            client.administer(admin -> admin.setConnsPerPeer(local -> true, 3));
            assertThat(client.ping(ends.serverNid(), PATIENCE)).succeedsWithin(PATIENCE);
            assertThat(client.connections(ends.clientNid())).hasSize(3);
            assertThat(client.inspect(Admin::faults).get(0).hit().messages()).isPositive();
            return ends;
        }
    }
}
