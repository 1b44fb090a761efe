package io.jlnet.test.sim;

/** What a simulation holds the product to. */
enum Check {
    /** Every peer, interface, router and o2ib credit is either free or held by a message. */
    CREDITS,
    /** Each transfer, call and match entry has one outcome, by its deadline, and then one release. */
    OUTCOME,
    /** Nothing writes outside a buffer, or to one that was released. */
    POISON,
    /** What is reported as moved is there, byte for byte. */
    BYTES,
    /** Nothing arrives or executes twice, or at all if its sender was told that it had not. */
    AT_MOST_ONCE,
    /** A closed node holds no verbs resource, socket, pool block or pinned byte. */
    LEAK,
    /** Nothing is done that a device would refuse, and no node takes another's bytes for a breach of protocol. */
    PROTOCOL,
    /** No exception reaches a loop or a control thread, and no loop spins. */
    LOOP,
    /** Without faults all work succeeds and wastes no time or bytes, and once they stop every pair works again. */
    PROGRESS
}
