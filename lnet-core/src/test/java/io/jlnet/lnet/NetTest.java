package io.jlnet.lnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetTest {
    @ParameterizedTest
    @CsvSource({
        "tcp,2,0,tcp",
        "tcp0,2,0,tcp",
        "TCP7,2,7,tcp7",
        "o2ib65535,5,65535,o2ib65535",
        "lo,9,0,lo",
        "gni1,13,1,gni1",
        "gip,14,0,gip",
        "ptlf,15,0,ptlf",
        "kfi2,16,2,kfi2",
        "efa,18,0,efa",
        "bxi3f4,19,4,bxi3f4"
    })
    void readsAndPrintsEveryType(String text, int type, int number, String printed) {
        assertThat(Net.parse(text)).isEqualTo(Net.of(type, number)).hasToString(printed);
    }

    @ParameterizedTest
    @CsvSource({
        "foo,unknown net",
        "'',unknown net",
        "tcp-1,unknown net",
        "tcp65536,0 to 65535",
        "tcp99999999999,0 to 65535",
        "lo1,no number"
    })
    void saysWhatIsWrong(String text, String cause) {
        assertThatThrownBy(() -> Net.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }
}
