package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.Call;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import io.jlnet.o2ib.script.VerbsPeer;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cards and their fabrics do, and Soft-RoCE does not. */
class CardTest extends RigTest {
    @ParameterizedTest
    @CsvSource({
        "CONNECTX3, window",
        "CONNECTX3_SRIOV, registration",
        "CONNECTX3_VF, registration",
        "CONNECTX5, window",
        "SOFT_ROCE, registration"
    })
    void usesWindowsOnlyWhereTheyWork(DeviceProfile profile, String mode) throws Exception {
        assertThat(connect(profile, SinkProtection.AUTO).established).isTrue();
        assertThat(rig.link.tunables()).containsEntry("sink_protection", mode);
    }

    @Test
    void doesWithoutWindowsThatCannotBeBound() throws Exception {
        prepare(DeviceProfile.CONNECTX5);
        rig.host.failBinds();
        rig.start(Rig.DEFAULTS);

        assertThat(rig.link.tunables()).containsEntry("sink_protection", "registration");
    }

    @Test
    void keepsWindowsWhenTheBindCannotBeTried() throws Exception {
        prepare(DeviceProfile.CONNECTX5);
        rig.host.failCall(Call.CONNECT_TO_ITSELF, 1, VerbsException.ETIMEDOUT);
        rig.start(Rig.DEFAULTS);

        assertThat(rig.link.tunables()).containsEntry("sink_protection", "window");
    }

    @Test
    void saysAtTheStartThatDemandedWindowsAreRefused() throws Exception {
        prepare(DeviceProfile.CONNECTX3_SRIOV);

        assertThatThrownBy(() -> rig.start(Rig.DEFAULTS.withSinkProtection(SinkProtection.WINDOW)))
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.BAD_ARGUMENT));
    }

    @ParameterizedTest
    @ValueSource(ints = {VerbsException.EFAULT, VerbsException.EINVAL, VerbsException.EOPNOTSUPP})
    void copiesMemoryThatCannotBePinned(int errno) throws Exception {
        PeerConnection connection = connect();
        byte[] data = Rig.pattern(8192);
        rig.host.failCall(Call.REGISTER, 1, errno);
        Memory source = rig.register(ByteBuffer.allocateDirect(data.length).put(0, data));

        Departure put = rig.put(source);
        VerbsPeer.Sink sink = peer.sink(data.length);
        long cookie = connection.expect(Frame.PUT_REQ).cookie();
        connection.send(connection.frames.putAck(cookie, 0, sink.describe(data.length)));

        assertThat(rig.outcome(put)).isNull();
        assertThat(sink.contents(data.length)).isEqualTo(data);
    }

    @ParameterizedTest
    @CsvSource({"CONNECTX3, -1, -1", "CONNECTX5, -1, -1", "CONNECTX5, 14, 14", "SOFT_ROCE, -1, 16"})
    void setsNoAckTimeoutOnACardAndNeverThePeers(DeviceProfile profile, int given, int inForce) throws Exception {
        prepare(profile);
        rig.start(given < 0 ? Rig.DEFAULTS : Rig.DEFAULTS.withAckTimeout(given));
        rig.put(1);
        peer.accept();
        peer.connect();

        assertThat(rig.host.ackTimeouts()).containsExactly(inForce, inForce);
        assertThat(peer.host.ackTimeouts()).containsExactly(-1, -1);
    }

    @Test
    void dialsEachQueuePairOfAPeerFromAnotherLowPort() throws Exception {
        start(Rig.DEFAULTS.withConnsPerPeer(40));
        rig.put(1);
        rig.settle();

        assertThat(rig.host.sourcePorts())
                .hasSize(40)
                .doesNotHaveDuplicates()
                .doesNotContain(987)
                .allMatch(port -> port > 900 && port < 1024);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 6"})
    void noticesThatABondHasMovedItsAddress(boolean portFails, int seconds) throws Exception {
        connect();
        rig.pass(Duration.ofSeconds(20));
        if (portFails) {
            rig.host.portDown();
            rig.pass(Duration.ofSeconds(2));
        }
        assertThat(rig.engine.lostBy).isNull();

        rig.host.moveAddressesSilently();
        rig.pass(Duration.ofSeconds(seconds));

        assertThat(rig.engine.lostBy).isNotNull();
    }

    @Test
    void keepsItsDeviceWhenALookAtTheAddressFails() throws Exception {
        connect();
        rig.host.failCall(Call.CREATE_ID, 1, VerbsException.ENOMEM);

        rig.pass(Duration.ofSeconds(20));

        assertThat(rig.link.connections()).hasSize(1);
    }
}
