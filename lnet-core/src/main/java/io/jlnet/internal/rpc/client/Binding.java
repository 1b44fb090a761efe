package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.collect.LinkedQueue;
import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.lnet.Nid;

/** What a client knows of one service on one node. On the loop. */
final class Binding {
    record Key(Nid server, String service) {}

    final Key key;
    final long serviceBits;
    /** The client instance that this service knows us as. Two NIDs may be one server, so each binding has its own. */
    final long client;
    /** The calls with no outcome yet, in the order of their ids. */
    final LinkedQueue<Attempts> open = new LinkedQueue<>();
    /** What the server last told us; 0 before the first answer. */
    long incarnation;

    Binding(Key key, long client) {
        this.key = key;
        this.serviceBits = Frame.serviceBits(key.service());
        this.client = client;
    }

    long watermark() {
        return requireNonNull(open.peek()).id;
    }
}
