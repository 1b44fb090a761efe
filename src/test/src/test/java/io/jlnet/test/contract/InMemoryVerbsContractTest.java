package io.jlnet.test.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Nested;

/** The o2ib driver over each device profile. This shows its logic, not that RDMA works. */
class InMemoryVerbsContractTest {
    abstract static class OnFabric extends DriverContract {
        private final FakeFabric fabric;
        private final UnaryOperator<NetConfig> tuning;

        OnFabric(DeviceProfile profile, UnaryOperator<NetConfig> tuning) {
            this.fabric = new FakeFabric(profile);
            this.tuning = tuning;
        }

        @Override
        Ends connect() throws LnetException {
            return Ends.of(node("192.0.2.1@o2ib"), node("192.0.2.2@o2ib"));
        }

        private Node node(String text) throws LnetException {
            return InMemoryVerbsNodes.start(fabric, text, tuning);
        }

        @Override
        void afterClose() {
            assertThat(fabric.violations()).isEmpty();
            assertThat(fabric.leaks()).isEmpty();
        }
    }

    @Nested
    class SoftRoce extends OnFabric {
        SoftRoce() {
            super(DeviceProfile.SOFT_ROCE, config -> config.withConnsPerPeer(4));
        }
    }

    @Nested
    class ConnectX3 extends OnFabric {
        ConnectX3() {
            super(DeviceProfile.CONNECTX3, config -> config);
        }
    }

    @Nested
    class ConnectX3VirtualFunction extends OnFabric {
        ConnectX3VirtualFunction() {
            super(DeviceProfile.CONNECTX3_VF, config -> config.withConnsPerPeer(2));
        }
    }

    @Nested
    class ConnectX5 extends OnFabric {
        ConnectX5() {
            super(DeviceProfile.CONNECTX5, config -> config.withPeerCredits(128));
        }
    }

    @Nested
    class ConnectX5OnATrustedFabric extends OnFabric {
        ConnectX5OnATrustedFabric() {
            super(DeviceProfile.CONNECTX5, config -> config.withSinkProtection(SinkProtection.NONE));
        }
    }
}
