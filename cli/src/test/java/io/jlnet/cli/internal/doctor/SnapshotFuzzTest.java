package io.jlnet.cli.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.control.text.YamlWriter;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.internal.ops.doctor.HostReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A file of {@code doctor --save}. One that is read can be written again, and judged. */
class SnapshotFuzzTest extends FuzzTest {
    SnapshotFuzzTest() {
        super(15);
    }

    @Override
    protected List<byte[]> seeds() throws IOException {
        String sample = MadeUpHostTest.sample();
        Snapshot troubled = SnapshotFile.fromText(sample)
                .with(Map.of(
                        "asked/if", "ib0, roce0,eth0",
                        "asked/net", "o2ib1",
                        "node/nids/192.0.2.1@o2ib", "ib0",
                        "net/eth0/addresses", "192.0.2.2/24 2001:db8::1/64",
                        "holders/rdma/987/*", "pid 7",
                        "process/locked_memory", "65536",
                        "rdma/mlx5_0/ports/1/state", "INIT"));
        return Inputs.texts(sample, SnapshotFile.toText(troubled));
    }

    @Override
    protected boolean accepts(byte[] input) {
        Snapshot host = Inputs.parsed(() -> SnapshotFile.fromText(Inputs.text(input)));
        HostDiagnosis diagnosis = host == null ? null : Inputs.parsed(() -> new HostDiagnosis(host));
        if (diagnosis == null) {
            return false;
        }
        assertThat(SnapshotFile.fromText(SnapshotFile.toText(host)).facts()).isEqualTo(host.facts());
        assertThat(YamlWriter.write(HostReport.of(diagnosis, List.of()).result()))
                .matches("[ -~\n]*");
        return true;
    }
}
