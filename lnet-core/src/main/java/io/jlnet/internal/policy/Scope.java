package io.jlnet.internal.policy;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import org.jspecify.annotations.Nullable;

/** What one side of a {@link Rule} names: a whole net, or a list of NIDs. */
public final class Scope {
    private final @Nullable Net net;
    private final NidList nids;
    private final String text;

    private Scope(@Nullable Net net, NidList nids) {
        this.net = net;
        this.nids = nids;
        this.text = net == null ? nids.toString() : net.toString();
    }

    /** Reads a net such as {@code o2ib1}, or NIDs such as {@code 10.0.0.[1-9]@tcp}. */
    public static Scope parse(String text) {
        if (text.contains("@") || text.strip().equals("*")) {
            return new Scope(null, NidList.resolve(text));
        }
        Net net = Net.parse(text.strip());
        return new Scope(net, NidList.parse("*@" + net));
    }

    boolean isNet() {
        return net != null;
    }

    boolean contains(Nid nid) {
        return nids.contains(nid);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Scope && other.toString().equals(toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
