package io.jlnet.lnet;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The net types that LNet has names for. */
enum NetType {
    TCP(2, true),
    O2IB(5, true),
    LO(9, false),
    GNI(13, false),
    GIP(14, true),
    PTLF(15, false),
    KFI(16, false),
    EFA(18, true),
    BXI3F(19, false);

    final int code;
    final boolean hasIpAddresses;
    final String label = name().toLowerCase(Locale.ROOT);

    NetType(int code, boolean hasIpAddresses) {
        this.code = code;
        this.hasIpAddresses = hasIpAddresses;
    }

    boolean allowsIpv6() {
        return this == TCP || this == EFA;
    }

    static @Nullable NetType of(int code) {
        for (NetType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        return null;
    }
}
