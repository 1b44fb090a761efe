package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Eventually;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** What this process holds that a closed node must have given back. */
public record ProcessResources(Set<Thread> threads, List<String> descriptors, long directBytes) {
    public static ProcessResources now() {
        // Direct memory is freed after a collection, by a thread of the JVM's.
        long direct = -1;
        for (int i = 0; i < 20 && direct != direct(); i++) {
            direct = direct();
            System.gc();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
        return new ProcessResources(Thread.getAllStackTraces().keySet(), open(), direct);
    }

    /** Less is fine: what earlier tests left may have gone meanwhile. */
    void assertRegained() {
        Eventually.holds(() -> {
            ProcessResources after = now();
            assertThat(after.threads).isSubsetOf(threads);
            assertThat(after.descriptors).isSubsetOf(descriptors).hasSizeLessThanOrEqualTo(descriptors.size());
            assertThat(after.directBytes).as("direct bytes").isLessThanOrEqualTo(directBytes);
        });
    }

    private static long direct() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
    }

    private static List<String> open() {
        List<String> targets = new ArrayList<>();
        try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
            for (Path link : links.toList()) {
                try {
                    targets.add(Files.readSymbolicLink(link).toString());
                } catch (NoSuchFileException e) {
                    // Closed since it was listed.
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        targets.removeIf(target -> target.endsWith(".jar") || target.startsWith("/sys/fs/cgroup"));
        return targets;
    }
}
