package io.jlnet.internal.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Reads the size of a page from a process's folder in /proc, since Java 17 has no public way to ask. */
final class PageSize {
    private static final int SMALLEST = 4 << 10;
    /** Anything larger is a huge page, which the limit still counts in base pages. */
    private static final int LARGEST = 256 << 10;

    private static final long AT_PAGESZ = 6;

    private PageSize() {}

    /** Where /proc does not tell, pages are taken to be 4 KiB. */
    static int read(Path process) {
        OptionalLong size = fromAuxiliaryVector(process.resolve("auxv"));
        // A process that has changed its user, or has file capabilities, may not read its own auxv.
        return (int) size.orElseGet(() -> fromMappings(process.resolve("smaps")));
    }

    private static OptionalLong fromAuxiliaryVector(Path file) {
        try {
            LongBuffer words = ByteBuffer.wrap(Files.readAllBytes(file))
                    .order(ByteOrder.nativeOrder())
                    .asLongBuffer();
            for (int at = 0; at + 1 < words.limit(); at += 2) {
                if (words.get(at) == AT_PAGESZ && isBaseSize(words.get(at + 1))) {
                    return OptionalLong.of(words.get(at + 1));
                }
            }
            return OptionalLong.empty();
        } catch (IOException e) {
            return OptionalLong.empty();
        }
    }

    private static long fromMappings(Path file) {
        try (Stream<String> lines = Files.lines(file, StandardCharsets.ISO_8859_1)) {
            return lines.filter(line -> line.matches("KernelPageSize: +[0-9]{1,9} kB"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("[^0-9]", "")) << 10)
                    .filter(PageSize::isBaseSize)
                    .findFirst()
                    .orElse(SMALLEST);
        } catch (IOException | UncheckedIOException e) {
            return SMALLEST;
        }
    }

    private static boolean isBaseSize(long bytes) {
        return bytes >= SMALLEST && bytes <= LARGEST && Long.bitCount(bytes) == 1;
    }
}
