package io.jlnet.internal.ops.config.change;

import io.jlnet.internal.cause.Detour;
import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Warnings about added interfaces that fell back to tcp, are down, are misrouted or are dial-only. */
public final class InterfaceWarnings {
    private InterfaceWarnings() {}

    public static List<String> of(ManagedNode node, Predicate<Nid> chosen) {
        List<String> warnings = new ArrayList<>();
        for (InterfaceStatus status : node.interfaces()) {
            Nid nid = status.settings().nid();
            LnetException cause = node.fallbackCause(nid);
            if (cause != null && chosen.test(nid)) {
                warnings.add(nid + " is the fallback for "
                        + Net.of(Net.O2IB.type(), nid.net().number()) + ", which cannot start: "
                        + Finding.of(cause).toLine());
            }
            Finding down = node.downReason(nid);
            if (down != null && chosen.test(nid)) {
                warnings.add(nid + " is down for now: " + down.toLine());
            }
            Detour detour = node.rails().detourOf(nid);
            if (down == null && detour != null && chosen.test(nid)) {
                warnings.add(detour.toFinding().toLine());
            }
            if (status.dialOnlyReason() != null && chosen.test(nid)) {
                warnings.add(nid + " is dial-only: " + status.dialOnlyReason());
            }
        }
        return warnings;
    }
}
