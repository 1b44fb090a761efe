package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a misbehaving peer can do to a node's memory through Soft-RoCE. */
@GuestTier
class InvalidRemoteAccessTest {
    /**
     * Where a mode promises nothing, the write lands, which shows that the test would see one. AUTO is REGISTRATION
     * here, because of what lands through Soft-RoCE's windows.
     */
    @ParameterizedTest
    @CsvSource({"AUTO, stranger", "WINDOW, before after across", "NONE, before after across finished stranger"})
    void onlyTheWritesThatAModeAllowsChangeMemory(String mode, String landed, Bed bed) {
        assertThat(invalidAccess(bed, "write", mode)).isEqualTo(landed);
    }

    @Test
    void noPeerGetsBytesThatAnotherLeftBehind(Bed bed) {
        invalidAccess(bed, "read", "AUTO");
    }

    private static String invalidAccess(Bed bed, String how, String mode) {
        Guest guest = bed.one();
        return guest.agent()
                .call(String.join(" ", "invalid-" + how, guest.nid("o2ib"), guest.secondNid("o2ib"), mode))
                .ok();
    }
}
