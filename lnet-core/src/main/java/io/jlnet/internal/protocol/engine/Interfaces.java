package io.jlnet.internal.protocol.engine;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's interfaces, {@code lo} first. */
public final class Interfaces {
    final List<LocalInterface> live = new ArrayList<>();

    public List<LocalInterface> all() {
        return List.copyOf(live);
    }

    public @Nullable LocalInterface find(Nid nid) {
        for (int i = 0; i < live.size(); i++) {
            if (live.get(i).nid.equals(nid)) {
                return live.get(i);
            }
        }
        return null;
    }

    public boolean isOn(Net net) {
        return live.stream().anyMatch(each -> each.nid.net().equals(net));
    }
}
