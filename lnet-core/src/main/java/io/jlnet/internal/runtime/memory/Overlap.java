package io.jlnet.internal.runtime.memory;

import io.jlnet.lnet.Buffer;
import java.util.ArrayList;
import java.util.List;

/** A run of bytes that two buffers share, as when one is sliced or gathered from the other, and its offset in each. */
public record Overlap(long inFirst, long inSecond, long length) {
    public static List<Overlap> between(Buffer first, Buffer second) {
        List<Overlap> found = new ArrayList<>();
        if (first instanceof Memory one && second instanceof Memory other) {
            for (int i = 0; one.startOf(i) < one.length(); i++) {
                for (int j = 0; other.startOf(j) < other.length(); j++) {
                    add(found, one.segment(i), one.startOf(i), other.segment(j), other.startOf(j));
                }
            }
        }
        return found;
    }

    @SuppressWarnings("ReferenceEquality") // Two buffers with equal contents are still different memory.
    private static void add(List<Overlap> found, Segment one, long oneAt, Segment other, long otherAt) {
        long start = Math.max(one.originOffset(), other.originOffset());
        long end = Math.min(one.originOffset() + one.length(), other.originOffset() + other.length());
        if (one.origin() == other.origin() && start < end) {
            found.add(new Overlap(
                    oneAt + start - one.originOffset(), otherAt + start - other.originOffset(), end - start));
        }
    }
}
