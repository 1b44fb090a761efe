package io.jlnet.o2ib.internal.verbs;

/** A type 2 memory window, and the key it was made with. Each bind must change the key's low byte. */
public record Window(long handle, int firstKey) {}
