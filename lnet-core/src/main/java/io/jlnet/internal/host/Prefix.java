package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An IPv4 or IPv6 subnet. The address loses its host bits. */
public record Prefix(InetAddress network, int length) {
    private static final Pattern TEXT =
            Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3}|[0-9a-f]*:[0-9a-f:.]+)(?:/(\\d{1,3}))?");

    public Prefix {
        byte[] bytes = network.getAddress();
        for (int bit = length; bit < Byte.SIZE * bytes.length; bit++) {
            bytes[bit / Byte.SIZE] &= (byte) ~(0x80 >> (bit % Byte.SIZE));
        }
        network = addressOf(bytes);
    }

    /** Reads a subnet or a lone address as {@code ip} prints it. Returns null for any other word. */
    public static @Nullable Prefix parse(String text) {
        Matcher parts = TEXT.matcher(text);
        try {
            if (!parts.matches()) {
                return null;
            }
            InetAddress address = InetAddress.getByName(parts.group(1));
            return parts.group(2) == null ? of(address) : new Prefix(address, Integer.parseInt(parts.group(2)));
        } catch (UnknownHostException e) {
            return null;
        }
    }

    public static Prefix of(InetAddress address) {
        return new Prefix(address, Byte.SIZE * address.getAddress().length);
    }

    public boolean contains(Prefix other) {
        return length <= other.length && equals(new Prefix(other.network, length));
    }

    boolean isLoneAddress() {
        return equals(of(network));
    }

    /** Returns the address with this number, up to 255, in the subnet or just past it. */
    InetAddress host(int number) {
        byte[] bytes = network.getAddress();
        bytes[bytes.length - 1] += (byte) number;
        return addressOf(bytes);
    }

    private static InetAddress addressOf(byte[] bytes) {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(e);
        }
    }

    @Override
    public String toString() {
        return AddressText.of(network) + "/" + length;
    }
}
