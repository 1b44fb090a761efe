package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.internal.connection.LinkResources;
import io.jlnet.o2ib.internal.control.CmId;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.internal.wire.ConnectionParams;
import io.jlnet.o2ib.internal.wire.Layout;
import io.jlnet.o2ib.internal.wire.Rejection;
import java.nio.ByteBuffer;

/**
 * The local interface's identity and settings, as handshakes need them.
 *
 * @param stamp this interface's incarnation
 */
record LocalSide(Nid nid, long stamp, NetConfig config, DriverSettings settings, LinkResources resources) {
    /** 268 ms. Soft-RoCE loses packets whenever a host is busy, and its default would stall for 2 s on each. */
    private static final int SOFT_ROCE_ACK_TIMEOUT = 16;

    static final int RNR_RETRIES = 6;

    ConnectionParams offer() {
        return new ConnectionParams(Math.max(Layout.MIN_DEPTH, config.peerCredits()), Layout.MAX_FRAGMENTS);
    }

    int connsPerPeer() {
        return resources.host.connsPerPeer(Math.max(1, config.connsPerPeer()));
    }

    byte[] rejection(int why) {
        return rejection(why, offer().depth());
    }

    byte[] rejection(int why, int depth) {
        return new Rejection(Layout.VERSION, why, stamp, new ConnectionParams(depth, Layout.MAX_FRAGMENTS)).encode();
    }

    /** In a control job, and not before the route is resolved: on RoCE that would change the peer's time-out too. */
    void applyAckTimeout(Verbs verbs, CmId id) throws VerbsException {
        int exponent = config.ackTimeout() < 0 && resources.domain.device.isSoftRoce()
                ? SOFT_ROCE_ACK_TIMEOUT
                : config.ackTimeout();
        try {
            if (exponent >= 0) {
                verbs.setAckTimeout(id.handle(), exponent);
            }
        } catch (VerbsException e) {
            // Old kernels lack the option, and keep their own time-out.
            if (e.errno() != VerbsException.ENOSYS) {
                throw e;
            }
        }
    }

    static String describe(int address) {
        return nidAt(address, Net.O2IB).inetAddress().getHostAddress();
    }

    static Nid nidAt(int address, Net net) {
        return Nid.of(ByteBuffer.allocate(Integer.BYTES).putInt(address).array(), net);
    }

    static int addressOf(Nid nid) {
        return (int) nid.toLong();
    }
}
