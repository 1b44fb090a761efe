package io.jlnet.test.reliability;

import io.jlnet.test.embed.ProcessResources;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;

/** What a process holds, each with how far it wanders without a leak, as pools fill and empty. Memory is in KiB. */
enum Gauge {
    HEAP(1 << 10),
    DIRECT(8 << 10),
    PINNED(4 << 10),
    RESIDENT(32 << 10),
    THREADS(4),
    DESCRIPTORS(4);

    final long slack;

    Gauge(long slack) {
        this.slack = slack;
    }

    /** Reads them all for this process, after a collection. */
    static Map<Gauge, Long> read() throws IOException {
        ProcessResources resources = ProcessResources.now();
        Map<Gauge, Long> values = new EnumMap<>(Gauge.class);
        values.put(HEAP, liveHeap() >> 10);
        values.put(DIRECT, resources.directBytes() >> 10);
        values.put(PINNED, status("VmPin:"));
        values.put(RESIDENT, status("VmRSS:"));
        values.put(THREADS, (long) resources.threads().size());
        // Each I/O thread has a selector. Their number is bounded, and they start with the first bulk.
        long ioThreads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("jlnet-io"))
                .count();
        values.put(DESCRIPTORS, resources.descriptors().size() - 2 * ioThreads);
        return values;
    }

    private static long liveHeap() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    private static long status(String key) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(key))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }
}
