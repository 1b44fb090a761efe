package io.jlnet.o2ib.internal.verbs;

/**
 * One port of an RDMA device, and the device's limits.
 *
 * @param context the handle, which librdmacm owns and shares across the process
 * @param hasWindows whether it has type 2 memory windows
 */
public record Device(
        long context,
        String name,
        int port,
        boolean portActive,
        boolean hasWindows,
        int maxWorkRequests,
        int maxPieces,
        int maxCompletions) {}
