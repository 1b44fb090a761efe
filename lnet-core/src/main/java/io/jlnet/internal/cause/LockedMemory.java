package io.jlnet.internal.cause;

/** The finding that the locked-memory limit is too low, for the doctor and for a failure to pin alike. */
public final class LockedMemory {
    private static final String FIX = "raise the limit: 'ulimit -l unlimited' in a shell, which without root"
            + " needs 'USER - memlock unlimited' in /etc/security/limits.conf and a new login;"
            + " LimitMEMLOCK=infinity in a systemd unit; or '--ulimit memlock=-1' for Docker";

    private LockedMemory() {}

    public static Finding tooLow(String descr, long neededBytes, long allowedBytes) {
        String evidence = (neededBytes >> 10) + " KiB are needed, and " + (allowedBytes >> 10) + " KiB are allowed";
        return HostCause.LOCKED_MEMORY_LOW.broken(descr, evidence, FIX);
    }
}
