package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.LivePeer;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.VerbsPeer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A whole node as a router, whose buffers carry one peer's bytes after another's. */
class RouterBufferTest {
    private static final Nid NEAR = Nid.parse("10.0.0.1@o2ib");
    private static final Nid FAR = Nid.parse("10.0.0.1@o2ib1");
    private static final int SIZE = 10_000;

    private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);

    @Test
    void aSenderThatWritesNothingGetsZerosForwarded() throws Exception {
        var driver = new O2ibDriverProvider(fabric.host((int) NEAR.toLong()));
        try (ManagedNode router = NodeFactory.start(
                        new NodeSettings(new ImaginaryHost(), List.of(driver), DriverSettings.DEFAULTS),
                        List.of(NetConfig.of(NEAR), NetConfig.of(FAR)));
                LivePeer sender = peerOf(NEAR, "10.0.0.2@o2ib");
                LivePeer receiver = peerOf(FAR, "10.0.0.3@o2ib1")) {
            router.administer(admin -> admin.set(Setting.DISCOVERY, 0));
            router.topology().setRouting(true);
            PeerConnection in = sender.connect();
            PeerConnection out = receiver.connect();
            Header header = in.frames.putRequest(SIZE, 0).header();
            header.source = sender.nid;
            header.destination = receiver.nid;
            for (byte[] written : List.of(Rig.pattern(SIZE), new byte[0], new byte[0])) {
                in.send(in.frames.carrying(Frame.PUT_REQ, header));
                Frame ack = in.expect(Frame.PUT_ACK);
                in.write(ack.descriptor(), written);
                in.send(in.frames.completion(Frame.PUT_DONE, ack.sinkCookie(), SIZE));
                VerbsPeer.Sink sink = receiver.sink(SIZE);
                out.send(out.frames.putAck(out.expect(Frame.PUT_REQ).cookie(), 1, sink.describe(SIZE)));
                out.expect(Frame.PUT_DONE);
                assertThat(sink.contents(SIZE)).isEqualTo(Arrays.copyOf(written, SIZE));
            }
        }
    }

    private LivePeer peerOf(Nid target, String text) throws VerbsException {
        Nid nid = Nid.parse(text);
        return new LivePeer(fabric.host((int) nid.toLong()).open(), nid, target);
    }
}
