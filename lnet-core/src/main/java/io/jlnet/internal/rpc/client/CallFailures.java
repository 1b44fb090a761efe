package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.rpc.ServiceException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Turns a server's reply status into the caller's exception. */
final class CallFailures {
    private CallFailures() {}

    /** For a final status, which applies to every copy of the call. */
    static LnetException ofReply(RpcHeader reply, ByteBuffer body, CallState call) {
        Nid server = call.target.server();
        String text = StandardCharsets.UTF_8.decode(body).toString();
        return switch (reply.status) {
            case SERVICE_ERROR -> new ServiceException(reply.code, text, server);
            case REFUSED -> new ServiceException(reply.code, text, server, Stage.REFUSED);
            case HANDLER_FAILED -> failure(Reason.HANDLER_FAILED, server, "the handler threw " + text);
            case BAD_CHECKSUM -> failure(Reason.BAD_CHECKSUM, server, text);
            case ABANDONED ->
                failure(
                        Reason.TIMED_OUT,
                        server,
                        reply.code == RpcHeader.CLIENT_SILENT
                                ? nameOf(call) + " heard nothing from this client for too long, and cancelled the call"
                                : "the handler did not answer in time");
            case SERVER_CLOSED -> failure(Reason.SHUT_DOWN, server, "the service was closed during the call");
            case UNPARKED ->
                reply.code == RpcHeader.OVERLOADED
                        ? failure(Reason.LIMIT_REACHED, server, nameOf(call) + " has too many parked calls")
                        : callAgain(call);
            case BUSY -> reply.code == RpcHeader.CLOSING ? closing(call) : busy(reply, call);
            case TOO_LARGE ->
                new LnetException(
                        Reason.TOO_LARGE,
                        reply.code == RpcHeader.OF_REPLY ? Stage.RESPONSE : Stage.REFUSED,
                        server,
                        text);
            case NO_MEMORY ->
                failure(Reason.OUT_OF_MEMORY, server, nameOf(call) + " had no memory for its large reply");
            case NO_SUCH_OPERATION ->
                new LnetException(
                        Reason.NO_SUCH_OPERATION,
                        Stage.REFUSED,
                        server,
                        nameOf(call) + " has no operation " + call.operation);
            default ->
                failure(Reason.OUTCOME_UNKNOWN, server, "the reply has a status that this version does not know");
        };
    }

    static LnetException incompleteReply(CallState call) {
        return failure(Reason.PROTOCOL_ERROR, call.target.server(), nameOf(call) + " did not send all of its reply");
    }

    static LnetException unsupported(CallState call) {
        String detail = nameOf(call) + " runs an older jlnet, which does not support " + call.newFeature();
        return new LnetException(Reason.UNSUPPORTED, Stage.REFUSED, call.target.server(), detail);
    }

    static LnetException queueFull(CallState call) {
        return new LnetException(Reason.QUEUE_FULL, Stage.QUEUE, call.target.server(), "too many calls are under way");
    }

    static LnetException closing(CallState call) {
        return new LnetException(Reason.CLOSING, Stage.REFUSED, call.target.server(), nameOf(call) + " is closing");
    }

    private static LnetException callAgain(CallState call) {
        return failure(
                Reason.CALL_AGAIN,
                call.target.server(),
                nameOf(call) + " is closing, and has ended the parked call; call again");
    }

    private static LnetException busy(RpcHeader reply, CallState call) {
        String state = reply.code == RpcHeader.OVERLOADED ? " is overloaded" : " is busy or closing";
        return new LnetException(Reason.BUSY, Stage.REFUSED, call.target.server(), nameOf(call) + state);
    }

    private static String nameOf(CallState call) {
        return "service '" + call.target.service() + "'";
    }

    private static LnetException failure(Reason reason, Nid server, String detail) {
        return new LnetException(reason, Stage.RESPONSE, server, detail);
    }

    /** For a refusal that ends the call. Another copy of it may still have been executed. */
    static LnetException ofRefusal(ReplyStatus status, CallState call, boolean mayHaveRun) {
        String service = nameOf(call);
        Stage stage = mayHaveRun ? Stage.RESPONSE : Stage.REFUSED;
        Nid server = call.target.server();
        return switch (status) {
            case NO_SUCH_SERVICE ->
                new LnetException(Reason.NO_SUCH_SERVICE, stage, server, server + " has no " + service);
            case WRONG_INCARNATION ->
                failure(Reason.OUTCOME_UNKNOWN, server, service + " has restarted since the call was first sent");
            case UNPARKED -> callAgain(call);
            case FORGOTTEN ->
                failure(Reason.OUTCOME_UNKNOWN, server, service + " no longer has the reply in its cache");
            default -> new LnetException(Reason.PROTOCOL_ERROR, stage, server, service + " cannot read the request");
        };
    }
}
