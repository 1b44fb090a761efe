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
        int maxSges,
        int maxCompletions,
        int vendor) {
    public static final int SOFT_ROCE_VENDOR = 0xffffff;

    public boolean isSoftRoce() {
        return vendor == SOFT_ROCE_VENDOR;
    }

    /** Returns whether a window opens only its own bytes. Soft-RoCE checks a write against the whole region instead. */
    public boolean hasExactWindows() {
        return hasWindows && !isSoftRoce();
    }

    /**
     * Returns whether a bind must have only binds ahead of it in the send queue. Soft-RoCE binds again when it resends
     * what is ahead; that fails, and can leave the queue pair stuck with no error to show for it.
     */
    public boolean bindsOnlyAtHead() {
        return isSoftRoce();
    }
}
