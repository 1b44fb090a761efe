package io.jlnet.lnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NidTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.2@tcp0,10.0.0.2@tcp", "10.0.0.2,10.0.0.2@tcp", "255.0.0.255@O2IB3,255.0.0.255@o2ib3", "0@lo,0@lo",
        "0x10@gni,16@gni", "4294967295@kfi,4294967295@kfi", "*,<?>", "2001:db8:0:0:0:0:0:1@tcp1,2001:db8::1@tcp1",
        "::1@tcp,::1@tcp", "1::@tcp,1::@tcp", "::@tcp,::@tcp", "1:0:2:0:0:3:0:0@tcp,1:0:2::3:0:0@tcp"
    })
    void printsTheUsualForm(String text, String printed) {
        assertThat(Nid.parse(text)).hasToString(printed);
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.2:9001,10.0.0.2:9001@tcp,9001",
        "10.0.0.2:0@o2ib1,10.0.0.2:0@o2ib1,0",
        "10.0.0.2:65535@tcp0,10.0.0.2:65535@tcp,65535",
        "[2001:db8:0::1]:9001@tcp,[2001:db8::1]:9001@tcp,9001",
        "[2001:db8::1]@tcp,2001:db8::1@tcp,-1",
        "2001:db8::1:9001@tcp,2001:db8::1:9001@tcp,-1",
        "10.0.0.2:c00000000002a@tcp,10.0.0.2:c00000000002a@tcp,-1",
        "[::1]:cffffffffffff@tcp,[::1]:cffffffffffff@tcp,-1"
    })
    void readsAndPrintsPortsAndClientIds(String text, String printed, int port) {
        assertThat(Nid.parse(text)).hasToString(printed).returns(port, Nid::port);
    }

    @Test
    void aPortOrAClientIdMakesAnotherNidWhichSortsAfterThePlainOne() {
        SplittableRandom random = new SplittableRandom(1);
        List<Nid> ordered = new ArrayList<>();
        for (String address : List.of("10.0.0.2", "10.0.0.3", "[::1]", "[::2]")) {
            Nid plain = Nid.parse(address);
            ordered.add(plain);
            IntStream.concat(IntStream.of(0, 65_535), random.ints(20, 0, 65_536))
                    .sorted()
                    .distinct()
                    .forEach(port -> ordered.add(plain.withPort(port)));
            LongStream.concat(LongStream.of(0, 65_536, (1L << 48) - 1), random.longs(20, 0, 1L << 48))
                    .sorted()
                    .forEach(id -> ordered.add(plain.withClientId(id)));
        }
        for (int i = 0; i < ordered.size(); i++) {
            Nid nid = ordered.get(i);
            assertThat(Nid.parse(nid.toString())).isEqualTo(nid).hasSameHashCodeAs(nid);
            assertThat(nid.withoutPort().withPortOf(nid)).isEqualTo(nid);
            assertThat(List.of(nid.isPlain(), nid.port() >= 0, nid.isClient())).containsOnlyOnce(true);
            for (int j = 0; j < ordered.size(); j++) {
                assertEquals(Integer.compare(i, j), Integer.signum(nid.compareTo(ordered.get(j))));
                assertEquals(i == j, nid.equals(ordered.get(j)));
            }
        }
    }

    @Test
    void refusesAPortThatCannotBe() {
        assertThatThrownBy(() -> Nid.parse("10.0.0.2").withPort(-1)).hasMessageContaining("0 to 65535");
        assertThatThrownBy(() -> Nid.LO.withPort(1)).hasMessageContaining("cannot have a port");
        assertThatThrownBy(() -> Nid.ANY.withPort(1)).hasMessageContaining("cannot have a port");
    }

    @Test
    void hasTheWireForm() {
        assertThat(Nid.parse("10.0.0.2@tcp").toLong()).isEqualTo(0x000200000A000002L);
        assertThat(Nid.LO.toLong()).isEqualTo(0x0009000000000000L);
        assertThat(Nid.fromLong(-1)).isEqualTo(Nid.ANY);
        assertThat(Nid.fromLong(0x002A0003000000FFL)).hasToString("ff@<42:3>");
        assertThatThrownBy(() -> Nid.parse("::1@tcp").toLong()).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void ordersByUnsignedValueWithLargeNidsLast() {
        List<Nid> ordered = Stream.of(
                        "10.0.0.2@tcp", "200.0.0.1@tcp", "1.0.0.1@tcp1", "1.0.0.1@o2ib", "::1@tcp", "::2@tcp")
                .map(Nid::parse)
                .toList();
        assertThat(ordered).isSorted().doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.300@o2ib,above 255",
        "10.0.0@tcp,not an IPv4",
        "@tcp,missing",
        ":9001@tcp,missing",
        "10.0.0.2:@tcp,not a port",
        "10.0.0.2:-1@tcp,not a port",
        "10.0.0.2:65536@tcp,0 to 65535",
        "10.0.0.2:4294967297@tcp,not a port",
        "10.0.0.2:c123@tcp,not a port",
        "10.0.0.2:1:2@tcp,not an IPv6",
        "[::1:9001@tcp,not an IPv6",
        "[10.0.0.2]:9001@tcp,not an IPv6",
        "[]:9001@tcp,not an IPv6",
        "[::1]:9001@o2ib,IPv4 addresses only",
        "1.2.3.4@foo,unknown net",
        "1@lo,only address",
        "::1@o2ib,IPv4 addresses only",
        "1:::2@tcp,not an IPv6",
        "4294967296@gni,32-bit",
        "localhost@tcp,not an IPv4"
    })
    void saysWhatIsWrong(String text, String cause) {
        assertThatThrownBy(() -> Nid.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(text, cause);
    }

    @Test
    void resolvesHostNamesOnRequest() {
        assertThat(Nid.resolve("localhost@o2ib1")).hasToString("127.0.0.1@o2ib1");
    }
}
