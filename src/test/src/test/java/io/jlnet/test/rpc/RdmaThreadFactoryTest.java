package io.jlnet.test.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;

/** An o2ib node with the embedder's thread factory. */
class RdmaThreadFactoryTest {
    private static final Nid NID = Nid.parse("192.0.2.1@o2ib");

    private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
    private final FakeHost host = fabric.host((int) NID.toLong());
    private final List<Thread> made = new CopyOnWriteArrayList<>();

    private Node start(int mostThreads) throws LnetException {
        made.clear();
        ThreadFactory factory = work -> {
            if (made.size() >= mostThreads) {
                throw new IllegalStateException("no more");
            }
            Thread thread = new Thread(work);
            made.add(thread);
            return thread;
        };
        List<DriverProvider> drivers = List.of(new O2ibDriverProvider(host));
        return NodeFactory.start(
                new NodeSettings(
                        new ImaginaryHost(),
                        drivers,
                        DriverSettings.DEFAULTS,
                        PoolSettings.DEFAULTS,
                        Progress.THREAD,
                        Duration.ZERO,
                        Runnable::run,
                        null,
                        new NodeThreads(factory)),
                List.of(NetConfig.of(NID)));
    }

    @Test
    void aStartWithoutOneOfItsThreadsLeavesNothing() throws Exception {
        start(Integer.MAX_VALUE).close();
        List<String> names = made.stream()
                .map(Thread::getName)
                .filter(name -> !name.equals("jlnet-worker"))
                .toList();
        assertThat(names).contains("jlnet-rdma-control");
        for (int given = 0; given < names.size(); given++) {
            int most = given;
            assertThatThrownBy(() -> start(most)).hasMessageContaining("gave no thread for jlnet-");
            assertThat(made).noneMatch(Thread::isAlive);
            assertThat(fabric.leaks()).isEmpty();
        }
    }
}
