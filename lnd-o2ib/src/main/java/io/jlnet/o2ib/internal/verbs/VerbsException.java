package io.jlnet.o2ib.internal.verbs;

/** A verbs or connection-manager call failed. */
public final class VerbsException extends Exception {
    public static final int EPERM = 1;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EFAULT = 14;
    public static final int ENODEV = 19;
    public static final int EINVAL = 22;
    public static final int ENOSYS = 38;
    public static final int EOPNOTSUPP = 95;
    public static final int EADDRINUSE = 98;
    public static final int EADDRNOTAVAIL = 99;
    public static final int ENETUNREACH = 101;
    public static final int ETIMEDOUT = 110;
    public static final int EHOSTUNREACH = 113;

    private static final long serialVersionUID = 1;

    private final int errno;

    /** The description is the errno's, as {@code strerror} gives it. */
    public VerbsException(String call, int errno, String description) {
        super(call + ": " + description);
        this.errno = errno;
    }

    /** Returns the errno, positive. */
    public int errno() {
        return errno;
    }
}
