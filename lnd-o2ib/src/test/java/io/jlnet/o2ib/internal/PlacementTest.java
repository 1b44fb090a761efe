package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.Call;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.verbs.Locality;
import io.jlnet.o2ib.script.Rig;
import java.nio.ByteBuffer;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How memory is laid out and registered for a card. */
class PlacementTest extends RigTest {
    private void allocateMib(int count) throws LnetException {
        for (int i = 0; i < count; i++) {
            rig.buffers.allocate(Node.MTU);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void relaxesTheOrderOfPayloadMemoryOnly(boolean on) throws Exception {
        start(Rig.DEFAULTS.withRelaxedOrdering(on));
        assertThat(rig.host.placement.relaxedBytes.getAndSet(0) > 0)
                .as("the probe binds a window as transfers will")
                .isEqualTo(on);
        peer.connect();
        assertThat(rig.host.placement.relaxedBytes).hasValue(0);
        allocateMib(1);
        assertThat(rig.host.placement.relaxedBytes).hasValue(on ? Node.MTU : 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void putsItsOwnMemoryAndItsInterruptsNearTheCard(boolean on) throws Exception {
        prepare(DeviceProfile.CONNECTX5);
        rig.host.placement.locality = new Locality(1, 5);
        rig.start(Rig.DEFAULTS.withNumaLocal(on));
        peer.connect();
        allocateMib(1);
        rig.register(ByteBuffer.allocateDirect(8192));

        assertThat(rig.host.placement.vector).isEqualTo(on ? 5 : 0);
        assertThat(rig.host.placement.nodes).isEqualTo(Collections.nCopies(on ? 2 : 0, 1));
    }

    @ParameterizedTest
    @CsvSource({
        "CONNECTX5, WINDOW, true, 4, 4, 0",
        "CONNECTX5, WINDOW, true, 16, 6, 12",
        "CONNECTX5, WINDOW, false, 8, 8, 0",
        "SOFT_ROCE, WINDOW, true, 8, 8, 0"
    })
    void aBusyPoolGrowsByLargeSlabsWhereThatOpensNoMore(
            DeviceProfile profile, SinkProtection mode, boolean on, int mib, int registrations, long hugeMib)
            throws Exception {
        prepare(profile);
        rig.start(Rig.DEFAULTS.withSinkProtection(mode).withHugePages(on));
        long before = rig.host.calls(Call.REGISTER);
        allocateMib(mib);

        assertThat(rig.host.calls(Call.REGISTER) - before).isEqualTo(registrations);
        assertThat(rig.host.placement.hugeBytes).hasValue(hugeMib << 20);
        assertThat(rig.buffers.pooledBytes()).isEqualTo((long) mib << 20);
    }

    @Test
    void takesASmallSlabWhenALargeOneCannotBePinned() throws Exception {
        start();
        rig.host.limitPinnedBytes(6 << 20);
        allocateMib(5);
        assertThat(rig.buffers.pooledBytes()).isEqualTo(5 << 20);
    }

    @Test
    void aDeviceWhoseWindowsOpenWholeRegionsCopiesAnEarlierLargeSlab() throws Exception {
        connect(DeviceProfile.SOFT_ROCE, SinkProtection.WINDOW);
        assertThat(rig.link.registrar().registerSlab(ByteBuffer.allocateDirect(8192), true))
                .isNull();
    }
}
