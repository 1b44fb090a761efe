package io.jlnet.o2ib.internal.verbs;

/** A type 2 memory window, and the key it was made with. Each bind must change the key's low byte. */
public record MemoryWindow(long handle, int firstKey) {
    /** Returns the key for the next bind. Only its low byte is ours to choose. */
    public static int keyAfter(int key) {
        return (key & ~0xff) | ((key + 1) & 0xff);
    }
}
