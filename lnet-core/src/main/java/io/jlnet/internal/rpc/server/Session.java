package io.jlnet.internal.rpc.server;

import io.jlnet.internal.collect.Linked;
import io.jlnet.internal.collect.LinkedQueue;

/** What a server remembers of one client instance. To forget it is, for that client, the same as a restart. */
final class Session extends Linked<Session> {
    final long client;
    final long incarnation;
    /** In order of arrival, which is nearly that of their ids. */
    final LinkedQueue<Execution> executions = new LinkedQueue<>();

    long watermark;
    /** A call up to this id that is not remembered may have been executed. */
    long forgottenUpTo;

    int running;

    Session(long client, long incarnation) {
        this.client = client;
        this.incarnation = incarnation;
    }
}
