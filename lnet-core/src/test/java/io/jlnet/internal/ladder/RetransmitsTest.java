package io.jlnet.internal.ladder;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.diagnosis.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On hand-made counters: those of mlx5 take hardware. */
class RetransmitsTest {
    @TempDir
    Path devices;

    private Retransmits with(int port, String counter, String value) throws IOException {
        Path folder = Files.createDirectories(devices.resolve("mlx5_0/ports/" + port + "/hw_counters"));
        Files.writeString(folder.resolve(counter), value + "\n");
        return Retransmits.read(devices, "mlx5_0");
    }

    @Test
    void onlyARiseBeyondAFewCounts() throws IOException {
        with(2, "packet_seq_err", "9000");
        with(1, "duplicate_request", "0");
        Retransmits before = with(1, "local_ack_timeout_err", "70");
        with(1, "duplicate_request", "500");
        assertThat(with(1, "local_ack_timeout_err", "74").riseSince(before)).isNull();

        Finding rise = with(2, "packet_seq_err", "9001").riseSince(before);

        assertThat(rise.severity()).isEqualTo(Finding.Severity.WARNING);
        assertThat(rise.diagnosis().cause()).isEqualTo("retransmits-rising");
        assertThat(rise.diagnosis().evidence()).contains("mlx5_0", "packet_seq_err +1", "local_ack_timeout_err +4");
    }

    @Test
    void whatCouldNotBeReadHasNotRisen() throws IOException {
        Retransmits absent = Retransmits.read(devices, "mlx5_0");
        Retransmits garbled = with(1, "packet_seq_err", "N/A");
        Retransmits high = with(1, "packet_seq_err", "9000");

        assertThat(high.riseSince(absent)).isNull();
        assertThat(high.riseSince(garbled)).isNull();
    }
}
