package io.jlnet.test.sim;

import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.protocol.engine.LocalInterface;
import java.util.Map;
import java.util.TreeMap;

/** Counts the credits of each o2ib connection that both of its ends have. */
final class RdmaCredits {
    private record End(String name, int depth, int send, int owed, int reserved) {}

    private RdmaCredits() {}

    /** Fails the run if credits have been made up. Returns a connection of which some are not back, or null. */
    static String outstanding(Cluster cluster) {
        Map<Integer, End> ends = new TreeMap<>();
        for (Machine machine : cluster.machines) {
            for (LocalInterface local : machine.node.nodeInterfaces.all()) {
                if (local.nid.net().isRdma()) {
                    local.link().connections().forEach(row -> ends.put(number(row, "qp_num"), endOf(local, row)));
                }
            }
        }
        String found = null;
        for (Map.Entry<Integer, End> each : ends.entrySet()) {
            End near = each.getValue();
            End far = ends.get(cluster.paths.fabric.peerOf(each.getKey()));
            if (far != null) {
                cluster.context.require(
                        near.send >= 0
                                && near.reserved >= 0
                                && near.reserved <= near.depth
                                && near.send + far.owed <= near.depth,
                        Check.CREDITS,
                        () -> "too many credits between " + near + " and " + far);
                if (near.send + far.owed != near.depth || near.reserved != near.depth) {
                    found = "credits are missing between " + near + " and " + far;
                }
            }
        }
        return found;
    }

    private static End endOf(LocalInterface local, Listing row) {
        return new End(
                local.nid.toString(),
                number(row, "depth"),
                number(row, "credits"),
                number(row, "owed_credits"),
                number(row, "reserved_credits"));
    }

    private static int number(Listing row, String key) {
        return ((Number) row.details().get(key)).intValue();
    }
}
