package io.jlnet.rpc;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;

/** An error that a service defines. A handler throws it, and the caller gets its code and message. */
public final class ServiceException extends LnetException {
    private static final long serialVersionUID = 1;

    /** The service's own code. */
    private final int code;

    /** Creates one for a handler to throw. Only the first 1,000 characters of the message are sent. */
    public ServiceException(int code, String message) {
        super(Reason.SERVICE_ERROR, message);
        this.code = code;
    }

    /** Creates one as a caller receives it. */
    public ServiceException(int code, String message, Nid server) {
        this(code, message, server, Stage.RESPONSE);
    }

    /** Creates one as a caller receives it; the stage is {@link Stage#REFUSED} if an interceptor refused the call. */
    public ServiceException(int code, String message, Nid server, Stage stage) {
        super(Reason.SERVICE_ERROR, stage, server, message);
        this.code = code;
    }

    /** Returns the service's own code for the error. */
    public int code() {
        return code;
    }
}
