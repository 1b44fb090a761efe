package io.jlnet.lnet;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One item of a {@link NidList}. An address is a row of equally wide parts, each from its own set of numbers. */
final class NidPattern {
    private static final long MAX_WORD = 0xffff_ffffL;

    /** Matches a numeric address or subnet in which a number of 8 or more has a leading zero. */
    private static final Pattern PADDED =
            Pattern.compile("(?=[0-9./]++(?::[^:@]*+)?(?:@|$))(?:[0-9]++[./]){0,4}?0++(?:[89]|[1-9][0-9]++)(?![0-9])");

    private static final Pattern BRACKETED_IPV6 = Pattern.compile("\\[[^\\]:]*+:[^\\]]*+].*+");
    private static final Pattern RANGE_WITH_PORT = Pattern.compile("([^:]*+):([^:]*+)");

    /** Null matches every net. */
    private final @Nullable Net net;
    /** Empty matches every address. */
    private final List<NumberSet> parts;

    /** A NID with the port or client id that is wanted. Null matches every process at an address. */
    private final @Nullable Nid process;

    private NidPattern(@Nullable Net net, List<NumberSet> parts) {
        this(net, parts, null);
    }

    private NidPattern(@Nullable Net net, List<NumberSet> parts, @Nullable Nid process) {
        this.process = process;
        this.net = net;
        this.parts = parts;
    }

    static NidPattern parse(String text, boolean resolveNames) {
        if (text.equals("*")) {
            return new NidPattern(null, List.of());
        }
        if (PADDED.matcher(text).lookingAt()) {
            // Lustre reads it as decimal in some lists, and as octal in others.
            throw new IllegalArgumentException(
                    "bad NID '" + text + "': it could be octal or decimal; leave out the leading zeros");
        }
        if (text.chars().noneMatch(c -> "*[]/".indexOf(c) >= 0)
                || BRACKETED_IPV6.matcher(text).matches()) {
            Nid nid = NidText.parse(text, resolveNames);
            return prefix(nid, nid.address().length * 8).withPortOf(nid);
        }
        try {
            int at = text.indexOf('@');
            return at < 0 ? parse(text, Net.TCP) : parse(text.substring(0, at), Net.parse(text.substring(at + 1)));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("bad NID range '" + text + "': " + e.getMessage(), e);
        }
    }

    private static NidPattern parse(String addresses, Net net) {
        if (net.equals(Net.LO)) {
            return new NidPattern(net, List.of(NumberSet.parse(addresses, 0)));
        }
        if (addresses.equals("*")) {
            return new NidPattern(net, List.of());
        }
        if (!requireNonNull(NetType.of(net.type())).hasIpAddresses) {
            return new NidPattern(net, List.of(NumberSet.parse(addresses, MAX_WORD)));
        }
        Matcher withPort = RANGE_WITH_PORT.matcher(addresses);
        if (withPort.matches()) {
            return parse(withPort.group(1), net).withPortOf(Nid.parse("0.0.0.0:" + withPort.group(2) + "@" + net));
        }
        int slash = addresses.indexOf('/');
        if (slash >= 0 && addresses.indexOf('[') < 0) {
            Nid base = Nid.parse(addresses.substring(0, slash) + "@" + net);
            return prefix(base, (int) NumberSet.number(addresses.substring(slash + 1), base.address().length * 8L));
        }
        if (addresses.indexOf(':') >= 0) {
            throw new IllegalArgumentException("IPv6 takes a prefix length, not ranges");
        }
        String[] dotted = addresses.split("\\.", -1);
        if (dotted.length != 4) {
            throw new IllegalArgumentException("an IPv4 address has four parts");
        }
        return new NidPattern(
                net,
                Arrays.stream(dotted).map(part -> NumberSet.parse(part, 255)).toList());
    }

    private static NidPattern prefix(Nid base, int bits) {
        List<NumberSet> parts = new ArrayList<>();
        for (byte part : base.address()) {
            int free = 0xff >> Math.max(0, Math.min(8, bits - 8 * parts.size()));
            parts.add(NumberSet.between(part & 0xff & ~free, (part & 0xff) | free));
        }
        return new NidPattern(base.net(), parts);
    }

    private NidPattern withPortOf(Nid nid) {
        return nid.isPlain() ? this : new NidPattern(net, parts, nid);
    }

    boolean matches(Nid nid) {
        if (process != null && !process.hasPortOf(nid)) {
            return false;
        }
        if (net != null && !net.equals(nid.net())) {
            return false;
        }
        int length = nid.addressLength();
        if (parts.size() == 1) {
            return length == 4 && parts.get(0).contains(nid.toLong() & MAX_WORD);
        }
        for (int i = 0; i < parts.size(); i++) {
            if (length != parts.size() || !parts.get(i).contains(nid.addressByte(i))) {
                return false;
            }
        }
        return true;
    }

    /** Visits each NID until the visitor returns false, and returns whether it saw them all. */
    boolean visit(Predicate<Nid> visitor) {
        if (net == null || parts.isEmpty()) {
            return false;
        }
        Net on = net;
        if (parts.size() == 1) {
            return parts.get(0)
                    .visit(word -> visitor.test(
                            Nid.of(ByteBuffer.allocate(4).putInt((int) word).array(), on)));
        }
        return visit(new byte[parts.size()], 0, address -> visitor.test(whole(Nid.of(address, on))));
    }

    private Nid whole(Nid plain) {
        return process == null ? plain : process.withoutPort().equals(plain) ? process : plain.withPortOf(process);
    }

    private boolean visit(byte[] address, int index, Predicate<byte[]> visitor) {
        if (index == address.length) {
            return visitor.test(address);
        }
        return parts.get(index).visit(part -> {
            address[index] = (byte) part;
            return visit(address, index + 1, visitor);
        });
    }
}
