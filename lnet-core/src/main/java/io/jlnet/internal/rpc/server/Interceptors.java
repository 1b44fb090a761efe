package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Nid;
import io.jlnet.rpc.ServerInterceptor;
import java.util.List;

/** Shows each new call to a service's interceptors, and answers those that they refuse. On the loop. */
final class Interceptors {
    private final Server server;
    private final String service;
    private final List<ServerInterceptor> interceptors;

    Interceptors(Server server, String service, List<ServerInterceptor> interceptors) {
        this.server = server;
        this.service = service;
        this.interceptors = interceptors;
    }

    /** Returns whether the call may run. If not, it has been answered. */
    boolean accept(Execution execution, Nid peer, RpcHeader request) {
        if (interceptors.isEmpty()) {
            return true;
        }
        try {
            InterceptedCall call = new InterceptedCall(server.node.loop(), service, peer, request);
            execution.intercepted = call;
            call.intercept(interceptors);
            return true;
        } catch (Exception | Error e) {
            Answer answer = server.answerTo(e);
            // A client of revision 0 would take REFUSED for an unknown outcome, and lose the error.
            boolean refused = answer.status() == ReplyStatus.SERVICE_ERROR && request.revision > 0;
            server.finish(execution, refused ? ReplyStatus.REFUSED : answer.status(), answer.code(), answer.body());
            return false;
        }
    }
}
