package io.jlnet.internal.rpc.wire;

/** A reply's status: the outcome of a call, or from 128 on a refusal, which applies to one copy of it only. */
public enum ReplyStatus {
    OK(0),
    SERVICE_ERROR(1),
    HANDLER_FAILED(2),
    /** The deadline passed, or the caller cancelled or fell silent. */
    ABANDONED(3),
    SERVER_CLOSED(4),
    BAD_CHECKSUM(5),
    /** No copy of the call has been executed, and none will be. */
    BUSY(6),
    /** As with {@link #BUSY}, no copy has been or will be executed. */
    NO_SUCH_OPERATION(7),
    /** The request is past the server's limit, and has not run; or its reply is. */
    TOO_LARGE(8),
    /** The call has run, but the server had no memory for its reply. */
    NO_MEMORY(9),
    /** An interceptor's {@link #SERVICE_ERROR}: no copy has been or will be executed. */
    REFUSED(10),
    /** The server has ended a parked call, as it is closing or has too many. */
    UNPARKED(11),
    /** Stands for any outcome that this version does not know. */
    UNKNOWN(127),
    /** Also stands for any refusal that this version does not know. */
    BAD_REQUEST(128),
    NO_SUCH_SERVICE(129),
    /** The reply has the incarnation to use from now on. */
    WRONG_INCARNATION(130),
    /** The server cannot tell any more whether it has executed this call. */
    FORGOTTEN(131),
    /** No receive buffer was free, or too many calls or answers of this peer wait. */
    TRY_AGAIN(132);

    private static final ReplyStatus[] ALL = values();

    final int code;

    ReplyStatus(int code) {
        this.code = code;
    }

    static ReplyStatus of(int code) {
        for (ReplyStatus status : ALL) {
            if (status.code == code) {
                return status;
            }
        }
        return code >= BAD_REQUEST.code ? BAD_REQUEST : UNKNOWN;
    }

    public boolean isRefusal() {
        return code >= BAD_REQUEST.code;
    }
}
