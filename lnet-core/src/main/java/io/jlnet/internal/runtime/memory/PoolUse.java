package io.jlnet.internal.runtime.memory;

/**
 * The state of a node's buffer pool.
 *
 * @param usedBytes in open buffers, rounded up to their blocks
 * @param bytes taken from the system
 * @param waiting the threads that wait for a buffer
 * @param refusals the allocations that have failed for lack of memory
 */
public record PoolUse(long usedBytes, long bytes, long maxBytes, long waiting, long refusals) {}
