package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Whole nodes, whose device goes away and comes back. They look for it once a second. */
@Tag("slow")
class DeviceReturnTest {
    private static final Nid NEAR = Nid.parse("10.0.0.1@o2ib");
    private static final Nid NEAR_TOO = Nid.parse("10.0.0.1@o2ib1");
    private static final Nid FAR = Nid.parse("10.0.0.2@o2ib");

    private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
    private final FakeHost host = fabric.host((int) NEAR.toLong());

    @AfterEach
    void nothingIsLeft() {
        assertThat(fabric.violations()).isEmpty();
        assertThat(fabric.leaks()).isEmpty();
    }

    @Test
    void anInterfaceLetsGoOfItsDeviceAndComesBackWithItsBuffersPinned() throws Exception {
        try (ManagedNode near = start(host, NEAR, NEAR_TOO);
                ManagedNode far = start(fabric.host((int) FAR.toLong()), FAR);
                Buffer pooled = near.buffers().allocate(Node.MTU);
                Buffer registered = near.buffers().register(ByteBuffer.allocateDirect(Node.MTU));
                Buffer store = far.buffers().allocate(Node.MTU)) {
            long pinnedWhenIdle = host.pinnedBytes();
            far.newMatchEntry()
                    .portal(9)
                    .buffer(store)
                    .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                    .attach(event -> {});
            for (int round = 0; round < 2; round++) {
                host.removeDevice();
                await(
                        "the device to be let go",
                        () -> fabric.leaks().stream()
                                        .filter(leak -> leak.endsWith("host 1"))
                                        .count()
                                == 1);
                assertThat(host.pinnedBytes()).isZero();
                assertThat(near.interfaces()).extracting(InterfaceStatus::up).containsExactly(true, false, false);
                assertThat(near.downReason(NEAR)).isNotNull();
                assertThat(near.nids()).containsExactly(NEAR, NEAR_TOO);
                assertThatThrownBy(() -> near.ping(FAR, Duration.ofMillis(100)).join())
                        .hasCauseInstanceOf(LnetException.class);

                host.restoreDevice();
                await("both nets", () -> near.interfaces().stream().allMatch(InterfaceStatus::up));
                assertThat(host.pinnedBytes()).isGreaterThanOrEqualTo(pinnedWhenIdle);
                byte[] data = new byte[Node.MTU];
                new Random(round).nextBytes(data);
                pooled.bytes().put(data);
                Transfer transfer = near.newTransfer().to(FAR).portal(9);
                transfer.buffer(pooled).put().join();
                transfer.buffer(registered).get().join();
                assertThat(registered.bytes()).isEqualTo(ByteBuffer.wrap(data));
            }
        }
    }

    @Test
    void aNetCanBeRemovedAtAnyMomentOfItsDevicesAbsence() throws Exception {
        try (ManagedNode near = start(host)) {
            for (int micros = 0; micros < 4000; micros += 100) {
                near.addNet(NetConfig.of(NEAR));
                host.removeDevice();
                LockSupport.parkNanos(1000L * micros);
                near.removeNet(NEAR);
                assertThat(fabric.leaks()).isEmpty();
                host.restoreDevice();
            }
        }
    }

    private static ManagedNode start(FakeHost on, Nid... nids) throws LnetException {
        return NodeFactory.start(
                new NodeSettings(new ImaginaryHost(), List.of(new O2ibDriverProvider(on)), DriverSettings.DEFAULTS),
                Arrays.stream(nids).map(NetConfig::of).toList());
    }

    private static void await(String what, BooleanSupplier condition) {
        for (int i = 0; i < 2000 && !condition.getAsBoolean(); i++) {
            LockSupport.parkNanos(10_000_000);
        }
        assertThat(condition.getAsBoolean()).as("waiting for %s", what).isTrue();
    }
}
