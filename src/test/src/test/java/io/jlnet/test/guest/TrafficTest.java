package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@GuestTier
class TrafficTest {
    @Test
    void eachOfFourQueuePairsCarriesTraffic(Bed bed) {
        bed.both(guest -> guest.agent().start("--net o2ib --if eth0 --conns-per-peer 4"));
        Agent one = bed.one().agent();
        one.cli("discover 10.77.0.2@o2ib").ok();
        QueuePairRow.assertFourCarry(
                bed.one(),
                bed.two(),
                () -> one.call("echo 10.77.0.2@o2ib 1048576 4").ok());
        bed.two().agent().call("echo 10.77.0.1@o2ib 1048575 2").ok();
    }

    @Test
    void pingingOnesOwnNidGoesThroughAQueuePair(Bed bed) {
        Guest guest = bed.one();
        Agent agent = guest.agent().start("--net o2ib --if eth0");
        assertThat(guest.queuePairs()).isEmpty();
        assertThat(agent.cli("ping 10.77.0.1@o2ib").ok()).contains("- nid: 10.77.0.1@o2ib");

        List<QueuePairRow> ends = guest.queuePairs();
        assertThat(ends).hasSize(2);
        assertThat(ends.get(0).remoteNumber()).isEqualTo(ends.get(1).number());
        agent.cli("ping 10.77.0.1@o2ib").ok();
        assertThat(guest.queuePairs())
                .zipSatisfy(
                        ends, (now, before) -> assertThat(now.sendSequence()).isNotEqualTo(before.sendSequence()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"o2ib", "tcp"})
    void tsharkReadsOurTrafficAsLnet(String net, Bed bed) throws IOException {
        bed.both(guest -> guest.agent().start("--net " + net + " --if eth0"));
        try (var capture = new Capture(bed, "tshark-" + net)) {
            // The first round shares its packets with discovery.
            bed.one().agent().call("echo " + bed.two().nid(net) + " 1000 3").ok();

            String ours = (net.equals("tcp") ? "tcp" : "infiniband") + " && lnet.msg_type";
            Eventually.holds(() -> assertThat(capture.values(ours, "lnet.msg_type"))
                    .as("ACK, PUT, GET and REPLY")
                    .contains("0", "1", "2", "3"));
            String echo = ours + " && lnet.ptl_index == 40";
            Eventually.holds(
                    () -> assertThat(capture.values(echo, "lnet.msg_type")).endsWith("1", "2"));
            assertThat(capture.values(echo, "lnet.payload_length")).endsWith("1000", "0");
            assertThat(capture.values(echo, "lnet.nid.addr")).containsOnly("10.77.0.1", "10.77.0.2");
            assertThat(capture.values(echo, "lnet.src_pid")).containsOnly("12345");
            // tshark faults each PUT whose payload is not Lustre's, the kernel's own included.
            assertThat(capture.values(ours + " && _ws.malformed && !(lnet.msg_type == 1)", "frame.number"))
                    .isEmpty();
        }
    }
}
