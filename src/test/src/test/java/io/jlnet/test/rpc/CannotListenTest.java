package io.jlnet.test.rpc;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.jlnet.Rpc;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.rpc.Service;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Serving on a node that lacks the privilege for its port. */
class CannotListenTest {
    private static final Nid SERVER = Nid.parse("192.0.2.1@o2ib");
    private static final Service SERVICE = Service.named("echo");

    private static Node start(DriverSettings settings) throws LnetException {
        FakeHost host = new FakeFabric(DeviceProfile.CONNECTX5).unprivilegedHost((int) SERVER.toLong());
        return NodeFactory.start(
                new NodeSettings(new ImaginaryHost(), List.of(new O2ibDriverProvider(host)), settings),
                List.of(NetConfig.of(SERVER)));
    }

    @Test
    void isAnErrorThatNamesTheCause() throws Exception {
        try (Node node = start(DriverSettings.DEFAULTS)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> Rpc.serve(node, SERVICE))
                    .withMessageContainingAll("'echo'", "192.0.2.1@o2ib", "port 987", "CAP_NET_BIND_SERVICE");
        }
    }

    @Test
    void isAllowedOnANodeThatWasMeantToDialOnly() throws Exception {
        try (Node node = start(StartOption.ACCEPT.set(DriverSettings.DEFAULTS, StartOption.ACCEPT.value("none")))) {
            assertThatCode(() -> Rpc.serve(node, SERVICE).close()).doesNotThrowAnyException();
        }
    }
}
