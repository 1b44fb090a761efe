package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kernel's flags for this namespace's IPv6 addresses, which Java does not expose. */
final class Ipv6States {
    private static final int TEMPORARY = 0x01;
    private static final int DUPLICATE = 0x08;
    private static final int DEPRECATED = 0x20;
    private static final int TENTATIVE = 0x40;

    private final Map<String, Integer> flags = new HashMap<>();

    Ipv6States(HostFiles files) {
        for (List<String> row : files.rows("proc/net/if_inet6")) {
            if (row.size() > 4 && row.get(4).matches("[0-9a-f]{1,7}")) {
                flags.put(row.get(0), Integer.parseInt(row.get(4), 16));
            }
        }
    }

    private boolean isAny(InetAddress address, int wanted) {
        return (flags.getOrDefault(HexFormat.of().formatHex(address.getAddress()), 0) & wanted) != 0;
    }

    /** Returns whether an address is temporary, deprecated or tentative, and so the last choice for a NID. */
    boolean isUnstable(InetAddress address) {
        return isAny(address, TEMPORARY | DEPRECATED | TENTATIVE);
    }

    /** Returns why an address of an interface cannot be bound, or null if it can. */
    @Nullable
    String whyUnbindable(InetAddress address) {
        if (isAny(address, DUPLICATE)) {
            return AddressText.of(address) + " is in use by another host on its link";
        }
        return isAny(address, TENTATIVE)
                ? AddressText.of(address) + " is still being checked for duplicates; try again in a moment"
                : null;
    }
}
