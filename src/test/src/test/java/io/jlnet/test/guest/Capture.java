package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Records the first rail's packets, for tshark to judge. */
public final class Capture implements AutoCloseable {
    private final Bed bed;
    private final Path file;
    private final Process tcpdump;

    public Capture(Bed bed, String name) throws IOException {
        this.bed = bed;
        file = bed.sharedFile(name + ".pcap");
        Path log = bed.sharedFile(name + ".pcap.log");
        tcpdump = bed.launcher("host", "tcpdump", "-i", "br0", "-Z", "root", "-B", "65536", "-U", "-w", "-")
                .redirectOutput(file.toFile())
                .redirectError(log.toFile())
                .start();
        Eventually.holds(() -> assertThat(log).content().contains("listening on"));
    }

    /** Returns the values that a field has in the packets so far that pass a display filter. */
    public List<String> values(String filter, String field) {
        // The file may end in the middle of a packet, which tshark reports by its status.
        Outcome tshark = bed.run("host", "tshark", "-n", "-r", "" + file, "-Y", filter, "-T", "fields", "-e", field);
        String values = tshark.err().contains("cut short") ? tshark.out() : tshark.ok();
        return values.lines().flatMap(line -> Stream.of(line.split(","))).toList();
    }

    @Override
    public void close() {
        tcpdump.destroy();
    }
}
