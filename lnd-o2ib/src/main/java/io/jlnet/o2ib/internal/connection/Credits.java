package io.jlnet.o2ib.internal.connection;

/** One connection's flow control: no message is sent unless the peer has a receive posted for it. */
final class Credits {
    private final int depth;
    /** Send credits: the peer's posted receives for messages that it did not ask for. */
    int send;
    /** Receives that we have posted again and not yet announced. */
    int owed;
    /** Our own receives that are free to take the answer to an RDMA request. */
    int reserved;

    Credits(int depth) {
        this.depth = depth;
        this.send = depth;
        this.reserved = depth;
    }

    /** Returns false if the peer returns more than it was given. */
    boolean onReturned(int count) {
        send += count;
        return send <= depth;
    }

    /** Returns the credits that the next message gives back. */
    int takeOwed() {
        int taken = Math.min(owed, depth);
        owed = 0;
        return taken;
    }

    boolean isNoopDue() {
        return owed >= Math.max(1, depth / 2);
    }
}
