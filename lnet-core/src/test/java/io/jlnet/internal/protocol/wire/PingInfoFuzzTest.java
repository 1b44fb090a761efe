package io.jlnet.internal.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/** The data of a ping's reply and of a push. */
class PingInfoFuzzTest extends FuzzTest {
    private static final Nid CLIENT = Nid.parse("192.0.2.1:c00000000002a@tcp");

    PingInfoFuzzTest() {
        super(200);
    }

    @Override
    protected List<byte[]> seeds() {
        return Stream.of(
                        "192.0.2.1@tcp",
                        "192.0.2.1@tcp 2001:db8::1@tcp 192.0.2.1@o2ib",
                        "2001:db8::1@tcp 7@gni",
                        "192.0.2.1:9001@o2ib [2001:db8::1]:9001@tcp")
                .map(nids -> Stream.of(nids.split(" ", -1))
                        .map(nid -> new PingInfo.Entry(Nid.parse(nid), true))
                        .toList())
                .map(entries -> new PingInfo(PingInfo.NI_STATUS, Node.PID, 1, entries)
                        .encode()
                        .array())
                .toList();
    }

    @Override
    protected boolean accepts(byte[] input) {
        PingInfo info = Inputs.parsed(() -> PingInfo.decode(ByteBuffer.wrap(input)));
        if (info == null) {
            return false;
        }
        assertThat(info.nids()).hasSizeLessThan(PingInfo.MAX_ENTRIES).doesNotContain(Nid.ANY);
        // So that no list can take in another process.
        assertThat(info.nids())
                .allMatch(nid ->
                        !nid.isClient() && nid.port() == info.nids().get(0).port());
        PingInfo ofClient = Inputs.parsed(() -> info.from(CLIENT));
        if (ofClient != null) {
            assertThat(ofClient.nids()).allMatch(nid -> CLIENT.withPortOf(nid).equals(CLIENT));
        }
        PingInfo again = PingInfo.decode(info.encode());
        assertThat(again.entries()).containsExactlyInAnyOrderElementsOf(info.entries());
        assertThat(again.nids().stream().findFirst())
                .as("the primary NID")
                .isEqualTo(info.nids().stream().findFirst());
        assertThat(List.of(again.pid(), again.sequence())).containsExactly(info.pid(), info.sequence());
        return true;
    }
}
