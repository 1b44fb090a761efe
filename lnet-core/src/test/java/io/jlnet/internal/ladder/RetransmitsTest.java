package io.jlnet.internal.ladder;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.diagnosis.Finding;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** On hand-made counters: those of mlx5 take hardware. */
class RetransmitsTest {
    private final Map<String, String> facts = new HashMap<>();

    private Retransmits with(String port, String counter, String value) {
        facts.put("rdma/" + port + "/counters_later/" + counter, value);
        return Retransmits.of("mlx5_1", facts);
    }

    @Test
    void onlyARiseBeyondAFewOnThatDeviceCounts() {
        with("mlx5_1/ports/2", "packet_seq_err", "9000");
        Retransmits before = with("mlx5_1/ports/1", "local_ack_timeout_err", "70");
        with("mlx5_10/ports/1", "packet_seq_err", "500");
        assertThat(with("mlx5_1/ports/1", "local_ack_timeout_err", "74").riseSince(before))
                .isNull();

        Finding rise = with("mlx5_1/ports/2", "packet_seq_err", "9001").riseSince(before);

        assertThat(rise.severity()).isEqualTo(Finding.Severity.WARNING);
        assertThat(rise.diagnosis().cause()).isEqualTo("retransmits-rising");
        assertThat(rise.diagnosis().evidence()).contains("mlx5_1", "packet_seq_err +1", "local_ack_timeout_err +4");
    }

    @Test
    void whatCouldNotBeReadHasNotRisen() {
        Retransmits garbled = with("mlx5_1/ports/1", "packet_seq_err", "N/A");

        assertThat(with("mlx5_1/ports/1", "packet_seq_err", "9000").riseSince(garbled))
                .isNull();
    }
}
