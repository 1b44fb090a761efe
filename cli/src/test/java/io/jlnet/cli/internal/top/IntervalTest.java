package io.jlnet.cli.internal.top;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.status.Gauges;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.lnet.Nid;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntervalTest {
    private static Gauges sent(String nid, int epoch, int second, long messages) {
        return new Gauges(Nid.parse(nid), epoch, second * 1_000_000L, messages, messages * 1000, 0, 0, 0, 7, 8, 1000);
    }

    private static Sample sample(int second, List<Gauges> locals, Sample.Remote... peers) {
        return new Sample(
                Stream.concat(Stream.of(sent("0@lo", 0, second, 0)), locals.stream())
                        .map(each -> new Sample.Local(true, each))
                        .toList(),
                List.of(peers));
    }

    private static Sample.Remote peer(boolean degraded, Gauges... interfaces) {
        return new Sample.Remote("tcp", degraded, List.of(interfaces));
    }

    @Test
    void anInterfaceThatIsNewOrBackCountsFromZero() {
        Interval interval = Interval.between(
                sample(0, List.of(sent("1.0.0.1", 1, 0, 50), sent("1.0.0.2", 2, 0, 50), sent("1.0.0.3", 3, 0, 50))),
                sample(2, List.of(sent("1.0.0.1", 1, 2, 70), sent("1.0.0.2", 9, 2, 70), sent("1.0.0.4", 4, 2, 6))));
        assertThat(interval.interfaces()).extracting(row -> row.rates().sent()).containsExactly(0.0, 10.0, 35.0, 3.0);
    }

    @Test
    void peersThatMergeShowNoJumpAndEachHasItsOwnTimes() {
        Interval interval = Interval.between(
                sample(0, List.of(), peer(false, sent("1.0.0.1", 1, 0, 500)), peer(false, sent("1.0.0.2", 2, 1, 900))),
                sample(2, List.of(), peer(false, sent("1.0.0.1", 1, 2, 502), sent("1.0.0.2", 2, 2, 904))));
        assertThat(interval.peers()).extracting(row -> row.rates().sent()).containsExactly(5.0);
    }

    @Test
    void theBusiestComeFirstAndTheRestIsCut() {
        Interval interval = Interval.between(
                sample(0, List.of()),
                sample(
                        1,
                        List.of(),
                        peer(false, sent("1.0.0.1", 1, 1, 0)),
                        peer(true, sent("1.0.0.2", 2, 1, 0)),
                        peer(false, sent("1.0.0.3", 3, 1, 1234))));
        assertThat(String.join("\n", Table.of(interval, "12:00:00", 7))).isEqualTo("""
                12:00:00  peers: 3, degraded: 1, shown: 2
                INTERFACE   STATUS        TX/s TXB/s  RX/s RXB/s DROP/s CREDITS HEALTH
                0@lo        up               0     0     0     0      0       -   1000

                PEER        TRANSPORT     TX/s TXB/s  RX/s RXB/s DROP/s CREDITS HEALTH
                1.0.0.3@tcp tcp           1.2k  1.2M     0     0      0     7/8   1000
                1.0.0.2@tcp tcp degraded     0     0     0     0      0     7/8   1000""");
        assertThat(Table.of(interval, "", 2)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "0.001,0.1", "12.34,12.3", "99.96,100", "999.4,999", "999.5,1.0k", "12.5e9,12.5G"})
    void aRateIsBrief(double rate, String text) {
        assertThat(Table.brief(rate)).isEqualTo(text);
    }
}
