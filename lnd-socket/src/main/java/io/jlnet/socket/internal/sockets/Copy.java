package io.jlnet.socket.internal.sockets;

/** The reads or the writes of one stream, as an I/O thread sees them; see {@link Stream#lend}. */
public interface Copy {
    /** What the thread is to do next. */
    enum Next {
        STEP,
        /** Step once the socket is ready. */
        WAIT,
        /** Let go of the copy, which another thread may have by now, and then call {@link #tellLoop}. */
        RETURN
    }

    boolean writes();

    /** Makes at most one call to the stream. */
    Next step(Scratch scratch, long now);

    void tellLoop();
}
