package io.jlnet.internal.host;

import java.nio.file.Path;
import java.util.List;

/** What this network namespace's ARP table says of an address on one interface. */
public record ArpEntry(String device, String hardwareAddress, boolean resolved) {
    private static final int FLAGS = 2;
    private static final int HARDWARE = 3;
    private static final int DEVICE = 5;

    public static List<ArpEntry> allFor(String address) {
        return new HostFiles(Path.of("/"))
                .rows("proc/net/arp").stream()
                        .filter(row -> row.size() > DEVICE && row.get(0).equals(address))
                        .map(row -> new ArpEntry(
                                row.get(DEVICE),
                                row.get(HARDWARE),
                                !row.get(FLAGS).equals("0x0")))
                        .toList();
    }
}
