package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

/** The README's three commands, through the real launcher and a stand-alone node. */
public final class QuickStart {
    private QuickStart() {}

    public static void addNet(Guest guest) {
        assertThat(guest.jlnetctl("net add --net o2ib --if eth0 --conns-per-peer 4")
                        .ok())
                .isEmpty();
    }

    public static void pingAndList(Guest guest, Guest peer) {
        assertThat(guest.jlnetctl("ping " + peer.nid("o2ib")).ok()).isEqualTo(pingAnswer(peer.nid("o2ib")));
        assertFourConnections(guest.jlnetctl("conn_list --net o2ib"), peer);
    }

    public static void assertFourConnections(Outcome connList, Guest peer) {
        assertThat(connList.ok()).isEqualTo((peer.nid("o2ib") + " mtu 4096\n").repeat(4));
    }

    /** Returns what lnetctl prints for a peer with one NID that it has not discovered. */
    public static String pingAnswer(String nid) {
        return """
                ping:
                    - primary nid: %s
                      Multi-Rail: False
                      peer ni:
                        - nid: %s
                """.formatted(nid, nid);
    }
}
