package io.jlnet.internal.protocol.engine;

import io.jlnet.lnet.Nid;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The NIDs with a host name that were used most recently. Finding one allocates nothing. */
final class HostNames {

    private static final int MAX_NAMES = 4096;

    /** Two names that once had the same address may part, so the name counts here. */
    private static final class Key {
        Nid nid;

        Key(Nid nid) {
            this.nid = nid;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && key.nid.equals(nid)
                    && Objects.equals(key.nid.hostName(), nid.hostName());
        }

        @Override
        public int hashCode() {
            return nid.hashCode();
        }
    }

    private final Engine engine;
    private final Map<Key, NamedPeer> byName = new LinkedHashMap<>(16, 0.75f, true);
    private final Key wanted = new Key(Nid.ANY);

    HostNames(Engine engine) {
        this.engine = engine;
    }

    /** Returns where a NID's host name leads now. */
    Nid currentOf(Nid nid) {
        NamedPeer found = nid.hostName() == null ? null : find(nid);
        return found == null ? nid : found.current();
    }

    private @Nullable NamedPeer find(Nid nid) {
        wanted.nid = nid;
        return byName.get(wanted);
    }

    /** Returns null for a NID that has no name, or if the table is full of names in use. */
    @Nullable
    NamedPeer get(Nid nid) {
        if (nid.hostName() == null || engine.locator == null) {
            return null;
        }
        NamedPeer found = find(nid);
        if (found == null && (byName.size() < MAX_NAMES || evict())) {
            found = new NamedPeer(engine, nid);
            byName.put(new Key(nid), found);
        }
        return found;
    }

    private boolean evict() {
        Iterator<NamedPeer> oldest = byName.values().iterator();
        boolean idle = oldest.next().isIdle();
        if (idle) {
            oldest.remove();
        }
        return idle;
    }

    void close() {
        List.copyOf(byName.values()).forEach(NamedPeer::close);
    }
}
