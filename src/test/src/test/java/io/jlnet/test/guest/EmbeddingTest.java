package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.example.BlockStore;
import io.jlnet.test.embed.RdmaChurn;
import io.jlnet.test.embed.RollingRestart;
import org.junit.jupiter.api.Test;

/** The embedding API on Soft-RoCE. */
@GuestTier
class EmbeddingTest {
    @Test
    void theExampleCopiesAFileInAndOutWithASmallHeap(Bed bed) {
        String store = "JLNET_JAVA_OPTS=\"$JLNET_JAVA_OPTS -Xmx128m\"\nstore() { exec " + Guest.java(BlockStore.class)
                + " \"$@\"; }\n";
        String server = bed.two().nid("o2ib");
        String pid = bed.two().sh(store + """
                        store %s serve /run/blocks >/run/blocks.log 2>&1 &
                        echo $!
                        """.formatted(server)).ok().strip();
        try {
            String sum = bed.one()
                    .sh("head -c 64M /dev/urandom >/run/blocks.in; md5sum </run/blocks.in")
                    .ok();
            bed.two().sh("""
                    timeout 180 sh -c 'until grep -q ^serving /run/blocks.log; do sleep 1; done' ||
                      { cat /run/blocks.log; false; }
                    """).ok();
            String copy = bed.one().sh(store + """
                            (store %1$s put /run/blocks.in disk) >&2
                            (store %1$s get disk /run/blocks.out) >&2
                            md5sum </run/blocks.out
                            """.formatted(server)).ok();
            assertThat(copy).matches("\\p{XDigit}{32} .*\n").isEqualTo(sum);
            assertThat(bed.two().sh("md5sum </run/blocks/disk").ok()).isEqualTo(sum);
        } finally {
            bed.two().sh("kill %1$s; timeout 60 tail --pid %1$s -f /dev/null; rm -r /run/blocks".formatted(pid));
            bed.one().sh("rm -f /run/blocks.in /run/blocks.out");
        }
    }

    @Test
    void theExampleLosesNothingInARollingRestart(Bed bed) {
        Guest guest = bed.one();
        try {
            String report = guest.sh("%s %s /run/chain 2 1500000 1"
                            .formatted(Guest.java(RollingRestart.class), guest.nid("o2ib")))
                    .ok();
            assertThat(report).contains("every copy is right");
        } finally {
            guest.sh("rm -rf /run/chain");
        }
    }

    @Test
    void closingInMidTransferLeavesNoQueuePairAndNoPinnedPage(Bed bed) {
        Guest guest = bed.one();
        String report = guest.sh("%s %s %s 20"
                        .formatted(Guest.java(RdmaChurn.class), guest.nid("o2ib"), guest.secondNid("o2ib")))
                .ok();
        assertThat(report).contains("nothing is left");
    }
}
