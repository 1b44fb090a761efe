package io.jlnet.internal.rpc.wire;

/** What a reply says. From 16 on it is a refusal: this copy of the request was not executed. */
public enum Status {
    OK(0),
    SERVICE_ERROR(1),
    HANDLER_FAILED(2),
    /** The deadline passed or the caller cancelled. */
    ABANDONED(3),
    SERVER_CLOSED(4),
    BAD_CHECKSUM(5),
    /** Stands for any code that this version does not know. */
    UNKNOWN(15),
    BUSY(16),
    NO_SUCH_SERVICE(17),
    NO_SUCH_OPERATION(18),
    /** The reply has the incarnation to use from now on. */
    WRONG_INCARNATION(19),
    /** The server cannot tell any more whether it has executed this call. */
    FORGOTTEN(20),
    /** No receive buffer was free. */
    TRY_AGAIN(21),
    BAD_REQUEST(22);

    private static final Status[] ALL = values();

    final int code;

    Status(int code) {
        this.code = code;
    }

    static Status of(int code) {
        for (Status status : ALL) {
            if (status.code == code) {
                return status;
            }
        }
        return UNKNOWN;
    }

    public boolean isRefusal() {
        return code >= BUSY.code;
    }
}
