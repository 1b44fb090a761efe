package io.jlnet.internal.protocol.status;

/** What went through an interface, local or remote. */
public record Statistics(Traffic sent, Traffic received, Traffic dropped, Failures failures) {
    public Statistics() {
        this(new Traffic(), new Traffic(), new Traffic(), new Failures());
    }

    public Statistics copy() {
        return new Statistics().add(this);
    }

    /** Adds another's counts to this one, and returns it. */
    public Statistics add(Statistics other) {
        sent.add(other.sent);
        received.add(other.received);
        dropped.add(other.dropped);
        failures.add(other.failures);
        return this;
    }
}
