package io.jlnet.lnet;

import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The name of an LNet network: a type and a number, such as {@code o2ib} or {@code tcp1}. Immutable. */
public final class Net {
    /** {@code tcp}, number 0. */
    public static final Net TCP = of(NetType.TCP.code, 0);
    /** {@code o2ib}, number 0. */
    public static final Net O2IB = of(NetType.O2IB.code, 0);
    /** The loopback net, which every node has. */
    public static final Net LO = of(NetType.LO.code, 0);

    private final int type;
    private final int number;

    private Net(int type, int number) {
        this.type = type;
        this.number = number;
    }

    /** Returns the net with a type code (0-255, known or not) and a number (0-65535). */
    public static Net of(int type, int number) {
        if (type < 0 || type > 0xff || number < 0 || number > 0xffff) {
            throw new IllegalArgumentException("net type " + type + " or number " + number + " is out of range");
        }
        return new Net(type, number);
    }

    /**
     * Reads a net's name, in any letter case.
     *
     * @throws IllegalArgumentException saying what is wrong with it
     */
    public static Net parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        StringJoiner known = new StringJoiner(", ");
        for (NetType type : NetType.values()) {
            known.add(type.label);
            if (name.startsWith(type.label)
                    && name.substring(type.label.length()).matches("[0-9]*")) {
                return of(type.code, parseNumber(type, name));
            }
        }
        throw new IllegalArgumentException("unknown net '" + text + "': the types are " + known);
    }

    private static int parseNumber(NetType type, String name) {
        String digits = name.substring(type.label.length());
        if (digits.isEmpty()) {
            return 0;
        }
        if (type == NetType.LO) {
            throw new IllegalArgumentException("bad net '" + name + "': lo takes no number");
        }
        if (digits.length() > 9 || Integer.parseInt(digits) > 0xffff) {
            throw new IllegalArgumentException("bad net '" + name + "': the number must be 0 to 65535");
        }
        return Integer.parseInt(digits);
    }

    /** Returns the type's code on the wire: 2 for tcp, 5 for o2ib. */
    public int type() {
        return type;
    }

    /** Returns the number that tells nets of one type apart. */
    public int number() {
        return number;
    }

    /** Returns whether the net carries its traffic by RDMA. */
    public boolean isRdma() {
        return type() == NetType.O2IB.code;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Net net && net.type == type && net.number == number);
    }

    @Override
    public int hashCode() {
        return type << 16 | number;
    }

    @Override
    public String toString() {
        NetType known = NetType.of(type);
        if (known == null) {
            return "<" + type + ":" + number + ">";
        }
        return number == 0 ? known.label : known.label + number;
    }
}
