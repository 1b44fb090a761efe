package io.jlnet.internal.protocol.wire;

import static io.jlnet.internal.protocol.wire.HeaderTest.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PingInfoTest {
    private static final String PLAIN =
            "676e69701e0000003930000002000000 00000000000009000100000000000000 0200000a00000200dec0aa1500000000";
    private static final String LARGE =
            "676e69703e0000003930000002000000 00000000000009000100000048000000 0200000a00000200dec0aa1500000000"
                    + " cefaadde 0c020001 20010db8000000000000000000000001";

    /** All but the first are ping replies and pushes of Lustre 2.17 kernels. */
    @ParameterizedTest
    @CsvSource({
        "10.0.0.2@tcp, 1, " + PLAIN,
        "10.77.1.2@tcp, 5, 676e69701e00000039300000020000000000000000000900050000000000000002014d0a00000200dec0aa1500000000",
        "10.77.1.1@tcp, 5, 676e69701e00000039300000020000000000000000000900050000000000000001014d0a00000200dec0aa1500000000",
        "10.77.0.2@o2ib, 7, 676e69701e00000039300000020000000000000000000900070000000000000002004d0a00000500dec0aa1500000000",
        "10.77.0.1@o2ib, 12, 676e69701e000000393000000200000000000000000009000c0000000000000001004d0a00000500dec0aa1500000000"
    })
    void writesWhatItRead(String nid, int sequence, String hex) {
        PingInfo info = PingInfo.decode(bytes(hex));
        assertThat(info)
                .isEqualTo(new PingInfo(0x1e, 12345, sequence, List.of(new PingInfo.Entry(Nid.parse(nid), true))));
        assertThat(info.encode()).isEqualTo(bytes(hex));
    }

    @Test
    void readsBigEndianAndIgnoresTrailingBytes() {
        String big =
                "70696e670000001e0000303900000002 00090000000000000000000100000000 000200000a00000215aac0de00000000";
        assertThat(PingInfo.decode(bytes(big + "ffff"))).isEqualTo(PingInfo.decode(bytes(PLAIN)));
    }

    @Test
    void readsLargeEntries() {
        PingInfo.Entry small = new PingInfo.Entry(Nid.parse("10.0.0.2@tcp"), true);
        PingInfo.Entry large = new PingInfo.Entry(Nid.parse("2001:db8::1@tcp1"), false);
        assertThat(PingInfo.decode(bytes(LARGE + "0100000000000000")).entries()).containsExactly(small, large);
        assertThat(PingInfo.decode(bytes(LARGE).putInt(4, 0x7e)).entries()).containsExactly(large, small);
    }

    @Test
    void writesLargeEntriesLastAndSaysIfOneIsPrimary() {
        PingInfo.Entry small = new PingInfo.Entry(Nid.parse("10.0.0.2@tcp"), true);
        PingInfo.Entry large = new PingInfo.Entry(Nid.parse("2001:db8::1@tcp1"), false);
        assertThat(new PingInfo(0x1e, 12345, 1, List.of(small, large)).encode()).isEqualTo(bytes(LARGE));
        assertThat(new PingInfo(0x1e, 12345, 1, List.of(large, small)).encode())
                .isEqualTo(bytes(LARGE).putInt(4, 0x7e));
        assertThat(new PingInfo(0x7e, 12345, 1, List.of(small)).encode()).isEqualTo(bytes(PLAIN));
    }

    @ParameterizedTest
    @ValueSource(strings = {PLAIN, LARGE})
    void refusesEveryCutOff(String hex) {
        IntStream.range(0, bytes(hex).limit())
                .forEach(length -> assertThatThrownBy(
                                () -> PingInfo.decode(bytes(hex).limit(length)))
                        .isInstanceOf(IllegalArgumentException.class));
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, magic",
        "4, 28, status",
        "12, 0, lacks",
        "12, -1, lacks",
        "12, 2147483647, lacks",
        "20, 0, 0@lo",
        "28, 8, large",
        "28, 60, cut off",
        "36, -1, wildcard",
        "52, 255, cut off"
    })
    void saysWhatIsWrong(int at, int value, String words) {
        assertThatThrownBy(() -> PingInfo.decode(bytes(LARGE).putInt(at, value)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words);
    }

    @Test
    void takesNoMoreInterfacesThanAKernel() {
        IntFunction<ByteBuffer> listOf =
                count -> new PingInfo(0x1e, 1, 1, Collections.nCopies(count, new PingInfo.Entry(Nid.fromLong(1), true)))
                        .encode();
        assertThat(PingInfo.decode(listOf.apply(199)).entries()).hasSize(199);
        assertThatThrownBy(() -> PingInfo.decode(listOf.apply(200))).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void damagedDataIsRefusedOrGivesNidsThatCanBePrinted() {
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 10_000; i++) {
            ByteBuffer data = bytes(LARGE);
            for (int n = 0; n < 3; n++) {
                data.put(random.nextInt(data.limit()), (byte) random.nextInt(random.nextBoolean() ? 20 : 256));
            }
            PingInfo info;
            try {
                info = PingInfo.decode(data);
            } catch (IllegalArgumentException e) {
                refused++;
                continue;
            }
            info.nids().forEach(nid -> assertThat(nid.toString()).contains("@"));
        }
        assertThat(refused).isBetween(1, 9000);
    }
}
