package io.jlnet.o2ib.internal.verbs;

/** Registered memory. Work requests name its first byte by {@code address}. */
public record MemoryRegion(long handle, long address, int localKey, int remoteKey) {}
