package io.jlnet.netty;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamEndpoint;
import io.netty.channel.ConnectTimeoutException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Opens streams to socket addresses. */
final class Dialer {
    private final StreamEndpoint endpoint;
    private final Function<InetSocketAddress, Nid> nidOf;

    Dialer(StreamEndpoint endpoint, Function<InetSocketAddress, Nid> nidOf) {
        this.endpoint = endpoint;
        this.nidOf = nidOf;
    }

    /** To Netty, a time-out of 0 is none. */
    CompletableFuture<Stream> dial(InetSocketAddress address, int timeoutMillis) throws ConnectException {
        if (address.getPort() == 0) {
            throw new ConnectException("nothing listens on port 0: " + address);
        }
        Duration timeout = timeoutMillis == 0 ? Duration.ofDays(1) : Duration.ofMillis(timeoutMillis);
        return endpoint.connect(nidOf.apply(address), address.getPort(), timeout);
    }

    /** Returns what a socket would throw, since services choose by its type whether to try again. */
    static Throwable asSocketFailure(Throwable failure, InetSocketAddress address) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (!(cause instanceof LnetException lnet)) {
            return failure;
        }
        String message = address + ": " + lnet.getLocalizedMessage();
        Exception translated = switch (lnet.reason()) {
            case TIMED_OUT -> new ConnectTimeoutException(message);
            case NO_ROUTE, PEER_UNREACHABLE -> new NoRouteToHostException(message);
            default -> new ConnectException(message);
        };
        return translated.initCause(lnet);
    }
}
