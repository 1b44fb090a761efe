package io.jlnet.internal.runtime.text;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.net.InetAddress;

/** Prints an IP address as it stands in a NID; the JDK neither compresses IPv6 nor leaves out its zone. */
public final class AddressText {
    private AddressText() {}

    public static String of(InetAddress address) {
        String nid = Nid.of(address, Net.TCP).toString();
        return nid.substring(0, nid.indexOf('@'));
    }
}
