package io.jlnet.internal.protocol.policy;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one side of a {@link Rule} names: whole nets, or a list of NIDs. */
public final class Scope {
    private final boolean isNet;
    private final Predicate<Nid> nids;
    private final String text;

    private Scope(boolean isNet, Predicate<Nid> nids, String text) {
        this.isNet = isNet;
        this.nids = nids;
        this.text = text;
    }

    /** Reads nets such as {@code o2ib1} or {@code tcp[1-3]}, or NIDs such as {@code 10.0.0.[1-9]@tcp}. */
    public static Scope parse(String text) {
        NetRange range = NetRange.parse(text.strip());
        if (range != null) {
            return new Scope(range.isWholeNets(), range::contains, text.strip());
        }
        if (text.contains("@") || text.strip().equals("*")) {
            NidList list = NidList.resolve(text);
            return new Scope(false, list::contains, list.toString());
        }
        Net net = Net.parse(text.strip());
        return new Scope(true, nid -> nid.net().equals(net), net.toString());
    }

    boolean isNet() {
        return isNet;
    }

    boolean contains(Nid nid) {
        return nids.test(nid);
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
