package io.jlnet.test.sim;

import io.jlnet.internal.stream.Endpoint;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.stream.StreamEndpoint;
import io.jlnet.stream.StreamOptions;
import io.jlnet.stream.StreamServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Opens streams between the machines of a run, with a {@link StreamUser} at each end. */
final class StreamPairs {
    record Pair(StreamUser client, StreamUser server, StreamServer port) {
        List<StreamUser> users() {
            return List.of(client, server);
        }

        /** The server may never get a stream that has failed. */
        boolean isOver() {
            boolean lost = client.failure != null
                    || client.out.ending() == StreamUser.Ending.RESET
                    || !client.node.isOpen()
                    || !server.node.isOpen();
            return client.done && (server.done || (server.stream == null && lost));
        }
    }

    final List<Pair> all = new ArrayList<>();

    private final Map<Incarnation, StreamEndpoint> endpoints = new HashMap<>();
    private final StreamOptions options;

    StreamPairs(StreamOptions options) {
        this.options = options;
    }

    StreamEndpoint endpoint(Incarnation node) {
        return endpoints.computeIfAbsent(node, this::start);
    }

    private StreamEndpoint start(Incarnation node) {
        Runnable onStop = () -> all.stream()
                .flatMap(pair -> pair.users().stream())
                .filter(user -> user.node == node)
                .forEach(StreamUser::releaseChunk);
        return Endpoint.start(node.api, options, new SplittableRandom(node.context.random.nextSeed()), onStop);
    }

    Pair open(Machine from, Machine to, Nid target, StreamUser.Plan up, StreamUser.Plan down) {
        StreamServer port;
        try {
            port = endpoint(to.node).listen(all.size() + 1);
        } catch (LnetException e) {
            throw new AssertionError(e);
        }
        Pair pair = new Pair(new StreamUser(from.node, up, down), new StreamUser(to.node, down, up), port);
        all.add(pair);
        var unusedAccept = port.accept().thenAccept(pair.server::start);
        var unusedConnect = endpoint(from.node)
                .connect(target, port.port(), Duration.ofSeconds(20))
                .whenComplete((stream, failure) -> {
                    if (failure == null) {
                        pair.client.start(stream);
                    } else {
                        pair.client.fail((LnetException) failure);
                    }
                });
        return pair;
    }
}
