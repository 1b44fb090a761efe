package io.jlnet.lnet;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and prints NIDs. */
final class NidText {
    private static final Pattern DOTTED = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})");
    private static final Pattern HOST_NAME = Pattern.compile("(?=.*[A-Za-z])\\w[\\w.-]*");

    /** An IPv6 address needs brackets, or its last group would pass for the port. */
    private static final Pattern WITH_PORT = Pattern.compile("(?:\\[([^\\]]*)]|([^:\\[]*))(?::([^:]*))?");

    private NidText() {}

    static Nid parse(String text, boolean resolveNames) {
        String nid = text.strip();
        if (nid.equals("*")) {
            return Nid.ANY;
        }
        try {
            int at = nid.indexOf('@');
            Net net = at < 0 ? Net.TCP : Net.parse(nid.substring(at + 1));
            String address = at < 0 ? nid : nid.substring(0, at);
            NetType type = requireNonNull(NetType.of(net.type()));
            Matcher parts = WITH_PORT.matcher(address);
            if (!type.hasIpAddresses || !parts.matches()) {
                return Nid.of(parseAddress(address, type, resolveNames), net);
            }
            String port = parts.group(3);
            Nid plain = Nid.of(
                    parts.group(1) != null
                            ? parseIpv6(parts.group(1), type)
                            : parseAddress(parts.group(2), type, resolveNames || (port != null && isPort(port))),
                    net);
            String host = parts.group(2);
            Nid named = host != null && HOST_NAME.matcher(host).matches() ? plain.withHostName(host) : plain;
            return port == null ? named : withPort(named, port);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("bad NID '" + text + "': " + e.getMessage(), e);
        }
    }

    private static boolean isPort(String text) {
        return text.matches("[0-9]{1,5}");
    }

    private static Nid withPort(Nid plain, String port) {
        if (port.matches("c[0-9a-f]{12}")) {
            return plain.withClientId(Long.parseLong(port.substring(1), 16));
        }
        if (!isPort(port)) {
            throw new IllegalArgumentException("'" + port + "' is not a port");
        }
        return plain.withPort(Integer.parseInt(port));
    }

    private static byte[] parseAddress(String text, NetType type, boolean resolveNames) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("the address is missing");
        }
        if (!type.hasIpAddresses) {
            int number = parseNumber(text);
            if (type == NetType.LO && number != 0) {
                throw new IllegalArgumentException("the only address on lo is 0");
            }
            return ByteBuffer.allocate(4).putInt(number).array();
        }
        if (text.indexOf(':') >= 0) {
            return parseIpv6(text, type);
        }
        return resolveNames && HOST_NAME.matcher(text).matches() ? lookUp(text, type) : parseIpv4(text);
    }

    private static int parseNumber(String text) {
        boolean hex = text.regionMatches(true, 0, "0x", 0, 2);
        try {
            if (text.indexOf('+') < 0) {
                return hex ? Integer.parseUnsignedInt(text.substring(2), 16) : Integer.parseUnsignedInt(text);
            }
            throw new NumberFormatException(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not a 32-bit number", e);
        }
    }

    private static byte[] parseIpv4(String text) {
        Matcher parts = DOTTED.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not an IPv4 address");
        }
        byte[] address = new byte[4];
        for (int i = 0; i < 4; i++) {
            int part = Integer.parseInt(parts.group(i + 1));
            if (part > 255) {
                throw new IllegalArgumentException(part + " is above 255");
            }
            address[i] = (byte) part;
        }
        return address;
    }

    private static byte[] parseIpv6(String text, NetType type) {
        if (!type.allowsIpv6()) {
            throw new IllegalArgumentException(type.label + " takes IPv4 addresses only");
        }
        try {
            if (text.matches("[0-9A-Fa-f:.]+")) {
                // The brackets make it a literal, so no name service is asked.
                return InetAddress.getAllByName("[" + text + "]")[0].getAddress();
            }
            throw new UnknownHostException(text);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("'" + text + "' is not an IPv6 address", e);
        }
    }

    private static byte[] lookUp(String host, NetType type) {
        try {
            return Arrays.stream(InetAddress.getAllByName(host))
                    .map(InetAddress::getAddress)
                    .filter(address -> address.length == 4 || type.allowsIpv6())
                    .min(Comparator.comparingInt(address -> address.length))
                    .orElseThrow(() -> new IllegalArgumentException("host '" + host + "' has no IPv4 address"));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("unknown host '" + host + "'", e);
        }
    }

    static String format(Nid nid) {
        if (nid.equals(Nid.ANY)) {
            return "<?>";
        }
        String address = formatAddress(nid.address(), NetType.of(nid.net().type()));
        if (nid.isPlain()) {
            return address + "@" + nid.net();
        }
        String port = nid.isClient() ? "c" + HexFormat.of().toHexDigits(nid.clientId(), 12) : "" + nid.port();
        return (nid.isLarge() ? "[" + address + "]" : address) + ":" + port + "@" + nid.net();
    }

    private static String formatAddress(byte[] address, @Nullable NetType type) {
        if (address.length == 16) {
            return formatIpv6(ByteBuffer.wrap(address));
        }
        if (address.length != 4) {
            return HexFormat.of().formatHex(address);
        }
        int word = ByteBuffer.wrap(address).getInt();
        if (type == null) {
            return Integer.toHexString(word);
        }
        return type.hasIpAddresses
                ? (word >>> 24) + "." + (word >> 16 & 0xff) + "." + (word >> 8 & 0xff) + "." + (word & 0xff)
                : Integer.toUnsignedString(word);
    }

    /** RFC 5952: the first of the longest runs of two or more zero groups is left out. */
    private static String formatIpv6(ByteBuffer address) {
        StringBuilder groups = new StringBuilder(":");
        while (address.hasRemaining()) {
            groups.append(Integer.toHexString(address.getChar())).append(':');
        }
        for (int zeros = 8; zeros >= 2; zeros--) {
            int at = groups.indexOf(":" + "0:".repeat(zeros));
            if (at >= 0) {
                groups.replace(at, at + 2 * zeros + 1, "::");
                break;
            }
        }
        return groups.toString().replaceAll("^:(?!:)|(?<!:):$", "");
    }
}
