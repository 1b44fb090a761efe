package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** The check that ends every test in a guest can fail, and leaves a fresh guest behind. */
@GuestTier
class KernelFaultTest {
    @Test
    void aMessageAtTheLevelOfAWarningFailsTheTest(Bed bed) {
        assertFails(bed, "echo '<4>WARNING: CPU: 0 PID: 1 at a test' >/dev/kmsg", "WARNING: CPU");
    }

    /** The kernel panics on it, so this is a crash too. */
    @Test
    void aTaskThatHangsAsTheTestEndsFailsIt(Bed bed) {
        assertFails(bed, """
                modprobe -a loop crc32c_generic ext4
                cd /run; mkdir frozen; truncate -s 4M disk; mkfs.ext4 -q disk; mount -o loop disk frozen
                fsfreeze --freeze frozen
                : >frozen/file &
                """, "blocked for more than");
    }

    private static void assertFails(Bed bed, String harm, String report) {
        String bootId = "cat /proc/sys/kernel/random/boot_id";
        String before = bed.two().sh(bootId + "\n" + harm).ok();

        assertThatThrownBy(() -> bed.reset(false)).hasMessageContaining(report);

        assertThat(bed.two().sh(bootId).ok()).isNotEqualTo(before);
    }
}
