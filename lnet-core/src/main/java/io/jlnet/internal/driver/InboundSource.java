package io.jlnet.internal.driver;

/** Supplies the objects for one neighbour's incoming messages. A connection keeps one for its whole life. */
@FunctionalInterface
public interface InboundSource {
    /** Returns a pooled object with its sender set, which is valid until {@link Inbound#finish}. */
    Inbound next();
}
