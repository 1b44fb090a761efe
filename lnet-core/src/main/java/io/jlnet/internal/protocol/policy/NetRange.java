package io.jlnet.internal.protocol.policy;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Several nets of one type, as in {@code tcp[1-3]} or {@code o2ib*}, and maybe addresses on each of them. */
final class NetRange {
    private static final Pattern FORM = Pattern.compile("(?:([^@\\s]+)@)?([a-z][a-z0-9]*[a-z])(\\*|\\[[^\\]@]*\\])");

    /** This net type's addresses are plain numbers, so a {@link NidList} on it can serve as a set of net numbers. */
    private static final Net NUMBERED = Net.parse("gni");

    private final @Nullable String addresses;
    private final int type;
    private final NidList numbers;

    /** Filled as nets are asked for, so that a match allocates nothing after the first. */
    private final Map<Net, Optional<NidList>> byNet = new ConcurrentHashMap<>();

    private NetRange(@Nullable String addresses, Net first, String range) {
        this.addresses = addresses;
        this.type = first.type();
        try {
            this.numbers = NidList.parse(range + "@" + NUMBERED);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("bad range of nets '" + first + range + "': " + causeOf(e), e);
        }
        nidsOn(first);
    }

    private static @Nullable String causeOf(IllegalArgumentException e) {
        return (e.getCause() == null ? e : e.getCause()).getMessage();
    }

    /** Returns null if the text does not have the form of a range of nets. */
    static @Nullable NetRange parse(String text) {
        Matcher form = FORM.matcher(text);
        return form.matches() ? new NetRange(form.group(1), Net.parse(form.group(2)), form.group(3)) : null;
    }

    boolean isWholeNets() {
        return addresses == null;
    }

    boolean contains(Nid nid) {
        Net net = nid.net();
        if (net.type() != type) {
            return false;
        }
        Optional<NidList> nids = byNet.get(net);
        if (nids == null) {
            Nid number = Nid.of(ByteBuffer.allocate(4).putInt(net.number()).array(), NUMBERED);
            nids = numbers.contains(number) ? Optional.of(nidsOn(net)) : Optional.empty();
            byNet.put(net, nids);
        }
        return nids.isPresent() && nids.get().contains(nid);
    }

    private NidList nidsOn(Net net) {
        return NidList.parse((addresses == null ? "*" : addresses) + "@" + net);
    }
}
