package io.jlnet.internal.host.checks;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An IPv4 address with the length of its prefix. */
public record Subnet(long address, int length) {
    private static final Pattern TEXT = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})/(\\d\\d?)");

    static @Nullable Subnet parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        long address = 0;
        for (int i = 1; i <= 4; i++) {
            address = address << 8 | (Integer.parseInt(parts.group(i)) & 0xff);
        }
        return new Subnet(address, Math.min(32, Integer.parseInt(parts.group(5))));
    }

    /** A /32 address, as on a tunnel or a service, overlaps no subnet. */
    public boolean overlaps(Subnet other) {
        return Math.max(length, other.length) < 32
                && (address ^ other.address) >> (32 - Math.min(length, other.length)) == 0;
    }

    /** Returns the address as sysfs writes its RoCE GID. */
    String gid() {
        return String.format(Locale.ROOT, "0000:0000:0000:0000:0000:ffff:%04x:%04x", address >> 16, address & 0xffff);
    }
}
