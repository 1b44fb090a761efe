package io.jlnet.test.guest;

import org.junit.jupiter.api.Test;

/** One peer tries to pass for another, through Soft-RoCE. The checks run in the guest. */
@GuestTier
class ImpersonationTest {
    @Test
    void aResponseCountsOnlyFromThePeerThatWasAsked(Bed bed) {
        impersonate(bed, "answer");
    }

    @Test
    void aPushCannotTakeALivePeersNids(Bed bed) {
        impersonate(bed, "push");
    }

    private static void impersonate(Bed bed, String how) {
        Guest guest = bed.one();
        guest.agent()
                .call(String.join(" ", "impersonate-" + how, guest.nid("o2ib"), guest.secondNid("o2ib")))
                .ok();
    }
}
