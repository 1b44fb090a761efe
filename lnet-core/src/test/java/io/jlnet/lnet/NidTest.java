package io.jlnet.lnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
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
