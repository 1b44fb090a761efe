package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;

/** Reads an address as /proc/net writes it: in hexadecimal, as 32-bit words of the CPU's byte order. */
final class ProcAddress {
    private ProcAddress() {}

    static byte[] bytes(String hex) {
        ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
        for (int at = 0; at < hex.length(); at += 8) {
            bytes.putInt(HexFormat.fromHexDigits(hex, at, at + 8));
        }
        return bytes.array();
    }

    /** Takes 8 or 32 digits. Returns {@code *} for the wildcard. */
    static String text(String hex) {
        if (hex.matches("0+|0{16}(0000FFFF|FFFF0000)0{8}")) {
            return "*";
        }

        try {
            return AddressText.of(InetAddress.getByAddress(bytes(hex)));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(hex + " is not an address", e);
        }
    }
}
