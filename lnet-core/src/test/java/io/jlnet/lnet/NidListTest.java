package io.jlnet.lnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NidListTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "10.0.[1,4-5].7@tcp | 10.0.1.7@tcp 10.0.4.7@tcp 10.0.5.7@tcp",
                "[1-8/3]@gni | 1@gni 4@gni 7@gni",
                "[0x10,010, 4294967295]@kfi | 16@kfi 8@kfi 4294967295@kfi",
                "10.1.0.5/30@o2ib | 10.1.0.4@o2ib 10.1.0.5@o2ib 10.1.0.6@o2ib 10.1.0.7@o2ib",
                "2001:db8::2/127@tcp | 2001:db8::2@tcp 2001:db8::3@tcp",
                "1.1.1.2,1.1.1.[1,2]@tcp , 0@lo ::1@tcp1 | 1.1.1.2@tcp 1.1.1.1@tcp 0@lo ::1@tcp1",
                "*@lo 7@gni | 0@lo 7@gni"
            })
    void expandsToWhatItContains(String text, String nids) {
        NidList list = NidList.parse(text);
        List<Nid> expected = Stream.of(nids.split(" ")).map(Nid::parse).toList();
        assertThat(list.expand(expected.size())).isEqualTo(expected).allMatch(list::contains);
        assertThatThrownBy(() -> list.expand(expected.size() - 1)).hasMessageContaining("more than");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "*@tcp1 | ::1@tcp1 | 1.2.3.4@tcp",
                "10.0.[1,4-7].*@tcp | 10.0.7.255@tcp | 10.0.3.1@tcp",
                "[0-62/2]@gni | 62@gni | 61@gni",
                "10.1.0.0/15@tcp | 10.0.200.1@tcp | 10.2.0.0@tcp",
                "0.0.0.0/0@tcp | 255.1.1.1@tcp | ::1@tcp",
                "2001:db8::/32@tcp | 2001:db8:ffff::1@tcp | 32.1.13.184@tcp",
                "10.0.0.1@o2ib | 10.0.0.1@o2ib | 10.0.0.1@o2ib1"
            })
    void tellsMembersFromOthers(String text, String member, String other) {
        assertThat(NidList.parse(text).contains(Nid.parse(member))).isTrue();
        assertThat(NidList.parse(text).contains(Nid.parse(other))).isFalse();
    }

    @Test
    void aStarAloneIsEveryNid() {
        assertThat(NidList.parse("*").contains(Nid.parse("5@gni9"))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "*@tcp", "*.*.*.*@tcp", "[0-4294967295]@gni", "::/0@tcp"})
    void refusesToExpandHugeRanges(String text) {
        assertThatThrownBy(() -> NidList.parse(text).expand(1000)).hasMessageContaining("more than 1000");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "' , ' | empty", "1.1.1.[5-1]@tcp | upward", "1.1.1.[1-5/0]@tcp | upward",
                        "1.1.1.[1-256]@tcp | above 255",
                "1.1.*@tcp | four parts", "1.1.1.[]@tcp | is not n", "1.1.1.[1@tcp | not a number",
                        "1.1.*.1-5@tcp | not a number",
                "1.1.1.1/33@tcp | above 32", "::[1-2]@tcp | prefix length", "*@tcp* | unknown net",
                        "localhost@tcp | not an IPv4"
            })
    void saysWhatIsWrong(String text, String cause) {
        assertThatThrownBy(() -> NidList.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void resolvesHostNamesOnRequest() {
        assertThat(NidList.resolve("localhost@tcp2,127.0.0.2").expand(2))
                .hasToString("[127.0.0.1@tcp2, 127.0.0.2@tcp]");
    }
}
