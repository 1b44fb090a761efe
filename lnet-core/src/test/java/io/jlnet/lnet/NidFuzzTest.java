package io.jlnet.lnet;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.host.Networks;
import io.jlnet.internal.host.Subnets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One text as a NID, a net, a list of NIDs and patterns, subnets, and a {@code networks} string. */
class NidFuzzTest extends FuzzTest {
    private static final int MOST_NIDS = 64;

    NidFuzzTest() {
        super(150);
    }

    @Override
    protected List<byte[]> seeds() {
        return Inputs.texts(
                "192.0.2.1@o2ib1",
                "2001:db8::1@tcp",
                "0x1f@gni",
                "0@lo",
                "*",
                "tcp7",
                "10.0.[1,4-7].[0-8/4]@tcp, [0-62/2]@gni *@tcp1",
                "10.1.0.0/30@o2ib 2001:db8::/126@tcp",
                "10.1.0.0/16, 10.2.[1,2].*",
                "networks=\"o2ib(ib0,ib1)[0,1],tcp1(eth0)\"");
    }

    @Override
    protected boolean accepts(byte[] input) {
        String text = Inputs.text(input);
        Nid nid = Inputs.parsed(() -> Nid.parse(text));
        if (nid != null && nid != Nid.ANY) {
            assertThat(Nid.parse(nid.toString())).isEqualTo(nid).hasSameHashCodeAs(nid);
            assertThat(NidList.parse(nid.toString()).expand(1)).containsExactly(nid);
        }
        Net net = Inputs.parsed(() -> Net.parse(text));
        if (net != null) {
            assertThat(Net.parse(net.toString())).isEqualTo(net);
        }
        NidList list = Inputs.parsed(() -> NidList.parse(text));
        List<Nid> nids = list == null ? null : Inputs.parsed(() -> list.expand(MOST_NIDS));
        if (nids != null) {
            assertThat(nids)
                    .hasSizeBetween(1, MOST_NIDS)
                    .doesNotHaveDuplicates()
                    .allMatch(list::contains);
            assertThat(NidList.parse(list.toString()).expand(MOST_NIDS)).isEqualTo(nids);
        }
        Object subnets = Inputs.parsed(() -> Subnets.parse(Net.TCP, text));
        Object networks = Inputs.parsed(() -> Networks.parse(text));
        return Stream.of(nid, net, list, subnets, networks).anyMatch(Objects::nonNull);
    }
}
