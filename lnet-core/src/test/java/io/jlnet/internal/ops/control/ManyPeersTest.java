package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ManyPeersTest {
    /** Counts the memory allocated on the caller's thread and on the loop, which unlike time is the same on every run. */
    private static long workToImport(int peers) {
        String text = IntStream.range(0, peers)
                .mapToObj(i -> "10.1." + i / 256 + "." + i % 256)
                .map(address ->
                        "  - primary nid: %s@tcp\n    peer ni:\n      - nid: %s@o2ib\n".formatted(address, address))
                .collect(Collectors.joining("", "net: {net type: tcp, interfaces: eth0}\npeer:\n", ""));
        try (Machine machine = new Machine()) {
            long before = allocated(machine);
            machine.run("import", text);
            assertThat(machine.print("apply", machine.print("export"))).isEmpty();
            assertThat(machine.node.peers()).hasSize(peers);
            machine.run("apply", "net:\npeer:");
            assertThat(machine.node.peers()).isEmpty();
            return allocated(machine) - before;
        }
    }

    private static long allocated(Machine machine) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return threads.getCurrentThreadAllocatedBytes()
                + machine.node.inspect(admin -> threads.getCurrentThreadAllocatedBytes());
    }

    @Test
    @Tag("slow")
    void tenTimesThePeersAreTenTimesTheWork() {
        long thousand = workToImport(1000);
        assertThat(workToImport(10_000)).isBetween(thousand * 2, thousand * 12);
    }
}
