package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

@GuestTier
class QuickStartTest {
    @Test
    void twoStandAloneNodesPingOverFourQueuePairs(Bed bed) {
        Guest one = bed.one();
        Guest two = bed.two();
        try {
            bed.both(Guest::agent);
            bed.both(QuickStart::addNet);
            QuickStart.pingAndList(one, two);
            QuickStart.assertFourConnections(two.jlnetctl("conn_list --net o2ib"), one);
            assertThat(two.jlnetctl("ping 10.77.0.1@o2ib").ok()).isEqualTo(QuickStart.pingAnswer("10.77.0.1@o2ib"));
            bed.both(guest -> assertThat(guest.queuePairs()).hasSize(4));

            one.cut();
            assertThat(one.agent().cli("ping --timeout 1 10.77.0.2@o2ib").failed())
                    .contains("errno: -110", " 1 s");
            Eventually.inFiveSeconds(() -> one.agent().cli("lnet unconfigure").ok());
            assertThat(one.sh("cat /proc/[0-9]*/cmdline || true").ok())
                    .contains("AgentMain")
                    .doesNotContain("BackgroundNode");
        } finally {
            bed.both(guest -> guest.agent().cli("lnet unconfigure").ok());
        }
        bed.both(guest -> assertThat(guest.queuePairs()).isEmpty());
    }
}
