package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedPeer;
import org.junit.jupiter.api.AfterEach;

/** A test with a {@link Rig}, which is checked and closed afterwards. */
abstract class RigTest {
    Rig rig;
    ScriptedPeer peer;

    @AfterEach
    final void closeRig() {
        if (rig != null) {
            Rig closing = rig;
            rig = null;
            closing.close();
        }
    }

    /** Makes the rig, and leaves starting it to the test. */
    final void prepare(DeviceProfile profile) throws VerbsException {
        rig = new Rig(profile, true);
        peer = rig.peer;
    }

    final void start() throws Exception {
        start(Rig.DEFAULTS);
    }

    final void start(NetConfig config) throws Exception {
        prepare(DeviceProfile.CONNECTX5);
        rig.start(config);
    }

    final PeerConnection connect() throws Exception {
        return connect(DeviceProfile.CONNECTX5, SinkProtection.AUTO);
    }

    final PeerConnection connect(DeviceProfile profile, SinkProtection protection) throws Exception {
        prepare(profile);
        rig.start(Rig.DEFAULTS.withSinkProtection(protection));
        return peer.connect();
    }

    static void assertFault(Fault fault, Reason reason, String... values) {
        assertThat(fault).isNotNull();
        assertThat(fault.reason()).as(fault.detail()).isEqualTo(reason);
        for (String value : values) {
            assertThat(fault.detail()).contains(value);
        }
    }
}
