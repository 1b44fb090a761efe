package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the settings for a card make a node ask of Soft-RoCE, as the guest's kernel traces it. */
@GuestTier
class CardSettingsTest {
    private static final String START = """
            mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing
            cd /sys/kernel/tracing
            echo 'p:card/region rxe_reg_user_mr length=$arg3:u64 access=$arg5:x32' >>kprobe_events
            echo 'p:card/window rxe_alloc_mw' >>kprobe_events
            echo >trace
            echo 1 >events/card/enable
            """;
    private static final String STOP = "cd /sys/kernel/tracing; echo 0 >events/card/enable; echo >kprobe_events";

    @ParameterizedTest
    @CsvSource({"1, 4194304 access=0x100001", "0, 1048576 access=0x1"})
    void aBusyPoolHasRelaxedSlabsOfHugePages(int on, String lastRegion, Bed bed) {
        Guest guest = bed.two();
        String options = " --relaxed-ordering " + on + " --huge-pages " + on;
        Agent agent = guest.agent().start("--net o2ib --if eth0" + options);
        // Only a request then makes a huge page.
        String mode = "/sys/kernel/mm/transparent_hugepage/enabled";
        String usual = guest.sh("sed 's/.*\\[//; s/].*//' " + mode + "; echo madvise >" + mode)
                .ok()
                .strip();
        try {
            long before = collapsedPages(guest);
            List<String> calls = trace(guest, () -> agent.call("hold-mib 4").ok());
            assertThat(calls).hasSize(4).last().asString().endsWith("length=" + lastRegion);
            assertThat(collapsedPages(guest) - before).isGreaterThanOrEqualTo(2L * on);
        } finally {
            guest.sh("echo " + usual + " >" + mode).ok();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 2", "0, 16, 0"})
    void windowsComeWithTheFirstTransfer(int on, int forPing, int forTransfers, Bed bed) {
        bed.both(guest ->
                guest.agent().start("--net o2ib --if eth0 --sink-protection window --windows-on-demand " + on));
        Agent one = bed.one().agent();
        String two = bed.two().nid("o2ib");

        assertThat(trace(bed.two(), () -> one.cli("ping " + two).ok()))
                .filteredOn(call -> call.contains("rxe_alloc_mw"))
                .hasSize(forPing);
        assertThat(trace(bed.two(), () -> one.call("echo " + two + " 65536 2").ok()))
                .filteredOn(call -> call.contains("rxe_alloc_mw"))
                .hasSize(forTransfers);
    }

    private static long collapsedPages(Guest guest) {
        return Long.parseLong(guest.sh("awk '$1 == \"thp_collapse_alloc\" {printf $2}' /proc/vmstat")
                .ok());
    }

    private static List<String> trace(Guest guest, Runnable action) {
        guest.sh(START).ok();
        try {
            action.run();
            return guest.sh("sed '/^#/d' /sys/kernel/tracing/trace")
                    .ok()
                    .lines()
                    .toList();
        } finally {
            guest.sh(STOP).ok();
        }
    }
}
