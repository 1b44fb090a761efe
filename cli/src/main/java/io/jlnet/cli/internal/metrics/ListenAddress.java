package io.jlnet.cli.internal.metrics;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the value of {@code --metrics}. No name is looked up, so a mistake is found at once. */
final class ListenAddress {
    private static final String OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern FORM = Pattern.compile(
            "(?:(localhost|(?:" + OCTET + "\\.){3}" + OCTET + "|\\[[\\w.%-]*:[\\w:.%-]+]):)?([0-9]{1,5})");

    private ListenAddress() {}

    static InetSocketAddress parse(String text) {
        Matcher parts = FORM.matcher(text);
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
        if (port < 1 || port > 65535) {
            throw new IllegalArgumentException("--metrics takes PORT, IPV4:PORT or [IPV6]:PORT, with a port of 1 to"
                    + " 65535 and 0.0.0.0 for every address, not '" + text + "'");
        }
        String host = parts.group(1);
        try {
            return new InetSocketAddress(
                    InetAddress.getByName(host == null || host.equals("localhost") ? "127.0.0.1" : host), port);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("--metrics: " + e.getMessage(), e);
        }
    }
}
