package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.log.CapturedLog;
import io.jlnet.internal.runtime.memory.DirectMemory;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.Pages;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.internal.runtime.memory.Registrar;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.connection.LinkResources;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernel counts pinned memory in whole pages, so the budget must, or the device refuses what the budget allowed. */
class PageSizeTest extends RigTest {
    private static final int LARGE = 64 << 10;

    private void prepare(DeviceProfile profile, int pageSize) throws Exception {
        rig = new Rig(profile, true, new Pages(pageSize));
        peer = rig.peer;
    }

    @ParameterizedTest
    @CsvSource({"CONNECTX5, 4096", "CONNECTX5, 65536", "CONNECTX3, 4096", "CONNECTX3, 65536"})
    void countsQueuesMessagesAndDoorbells(DeviceProfile profile, int pageSize) throws Exception {
        prepare(profile, pageSize);
        rig.start(Rig.DEFAULTS);
        for (int i = 0; i < 40; i++) {
            peer.connect();
            assertThat(rig.budget.used()).isBetween(rig.host.pinnedBytes(), rig.host.pinnedBytes() * 5 / 4);
        }
    }

    @Test
    void thePoolPinsNoPageMoreThanItsSize() throws Exception {
        prepare(DeviceProfile.CONNECTX5, LARGE);
        rig.start(Rig.DEFAULTS);
        long before = rig.host.pinnedBytes();
        for (int i = 0; i < 4; i++) {
            rig.registered(new byte[256 << 10]);
        }
        assertThat(rig.host.pinnedBytes() - before).isEqualTo(1 << 20);
    }

    @ParameterizedTest
    @ValueSource(ints = {4096, LARGE})
    void anUnalignedBufferPinsThePagesAtBothEnds(int pageSize) throws Exception {
        prepare(DeviceProfile.CONNECTX5, pageSize);
        rig.start(Rig.DEFAULTS);
        long before = rig.budget.used();
        ByteBuffer memory = DirectMemory.allocate(2 * pageSize, new Pages(pageSize));
        Registrar.Registration pinned = rig.link.registrar().register(memory.slice(pageSize - 1, 2));
        assertThat(rig.budget.used() - before).isEqualTo(2L * pageSize);
        pinned.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {4096, LARGE})
    void aTransferIsChargedForThePagesThatItTouches(int pageSize) throws Exception {
        prepare(DeviceProfile.CONNECTX5, pageSize);
        rig.start(Rig.DEFAULTS.withSinkProtection(SinkProtection.REGISTRATION));
        PeerConnection connection = peer.connect();
        Memory whole = rig.registered(new byte[256 << 10]);
        rig.engine.store = Memory.of(whole.slice(pageSize - 1, pageSize), rig.buffers);
        long charged = rig.budget.used();
        long pinned = rig.host.pinnedBytes();
        connection.send(connection.frames.putRequest(pageSize, 1));
        connection.expect(Frame.PUT_ACK);
        assertThat(rig.budget.used() - charged)
                .isEqualTo(rig.host.pinnedBytes() - pinned)
                .isEqualTo(2L * pageSize);
    }

    @Test
    void aNodeTakesThePageSizeFromItsHost() throws Exception {
        long limit = 4 << 20;
        FakeHost host = new FakeFabric(DeviceProfile.CONNECTX5).host((int) Rig.NID.toLong());
        host.usePageSize(LARGE);
        NodeSettings settings = new NodeSettings(
                new ImaginaryHost(limit, LARGE), List.of(new O2ibDriverProvider(host)), DriverSettings.DEFAULTS);
        try (Node node = NodeFactory.start(settings, Map.of(), List.of(Rig.DEFAULTS))) {
            assertThatThrownBy(() -> {
                        for (int i = 0; i <= limit / LARGE; i++) {
                            node.buffers().register(ByteBuffer.allocateDirect(1));
                        }
                    })
                    .hasMessageContaining("cannot pin 64 KiB");
            assertThat(host.pinnedBytes()).isBetween(limit - 2 * LARGE, limit);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1024, 1088, 1152, 1216})
    void atTheLimitTheBudgetRefusesBeforeAQueuePairShrinks(int limitKib) throws Exception {
        prepare(DeviceProfile.CONNECTX5, LARGE);
        rig.budget = new PinBudget(limitKib << 10, "the test's limit", null, new Pages(LARGE));
        rig.host.limitPinnedBytes(limitKib << 10);
        rig.start(Rig.DEFAULTS);
        try (CapturedLog log = new CapturedLog(LinkResources.class)) {
            for (int i = 0; i < 3; i++) {
                peer.connect();
            }
            var put = rig.message(MessageType.PUT, Memory.EMPTY);
            put.peer = Nid.parse("10.0.0.3@o2ib");
            rig.addPeer(put.peer);
            assertFault(rig.outcome(rig.send(put)), Reason.OUT_OF_MEMORY, "the test's limit");
            assertThat(log.lines()).isEmpty();
        }
    }
}
