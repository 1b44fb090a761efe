package io.jlnet.o2ib.internal.verbs;

/** Work completions, which the shim fills in. */
public final class Completions extends Batch {

    public static final int ID = 0;
    /** An {@code ibv_wc_status}, whose numbers are part of the kernel's interface. */
    public static final int STATUS = 8;
    /** The bytes of a successful receive. */
    public static final int LENGTH = 12;

    public static final int RECORD_SIZE = 16;

    public static final int SUCCESS = 0;
    public static final int LOCAL_LENGTH_ERROR = 1;
    public static final int LOCAL_PROTECTION_ERROR = 4;
    public static final int FLUSHED = 5;
    public static final int BIND_ERROR = 6;
    public static final int REMOTE_INVALID_REQUEST = 9;
    public static final int REMOTE_ACCESS_ERROR = 10;
    public static final int RETRIES_EXCEEDED = 12;
    public static final int RNR_RETRIES_EXCEEDED = 13;

    public Completions() {
        super(RECORD_SIZE);
    }

    public long id(int index) {
        return records.getLong(index * RECORD_SIZE + ID);
    }

    public int status(int index) {
        return records.getInt(index * RECORD_SIZE + STATUS);
    }

    public int length(int index) {
        return records.getInt(index * RECORD_SIZE + LENGTH);
    }

    /** Returns whether a status shows that the peer broke the protocol, and not just that it has gone. */
    public static boolean isPeersFault(int status) {
        return status == LOCAL_LENGTH_ERROR || status == RNR_RETRIES_EXCEEDED;
    }

    public static String describe(int status) {
        return switch (status) {
            case LOCAL_LENGTH_ERROR -> "the peer sent a message longer than a receive buffer";
            case LOCAL_PROTECTION_ERROR -> "the device refused local memory";
            case FLUSHED -> "the queue pair was shut down, by the peer or after an error";
            case BIND_ERROR -> "the device refused to bind a memory window";
            case REMOTE_INVALID_REQUEST -> "the peer's device refused a request as invalid";
            case REMOTE_ACCESS_ERROR -> "the peer's device refused a write to the memory it had advertised";
            case RETRIES_EXCEEDED -> "the peer stopped acknowledging packets: its host or the path is down";
            case RNR_RETRIES_EXCEEDED -> "the peer had no receive buffer posted";
            default -> "a work request failed with status " + status;
        };
    }
}
