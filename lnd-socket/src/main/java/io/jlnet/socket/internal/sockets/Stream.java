package io.jlnet.socket.internal.sockets;

import io.jlnet.internal.runtime.memory.FileSegment;
import io.jlnet.lnet.LnetException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One TCP connection. Nothing here blocks, and a write that throws has written nothing. */
public interface Stream {
    /** Is called in each poll for as long as a watched condition holds, and never after {@link #close}. */
    interface Handler {
        /** A spinning loop may also call it when there is nothing to read. */
        void onReadable();

        void onWritable();
    }

    void setHandler(Handler handler);

    void watchReads(boolean on);

    /** A stream that is being dialled becomes writable when {@link #finishConnect} has an answer. */
    void watchWrites(boolean on);

    /** Returns whether a dialled stream is connected yet. */
    boolean finishConnect() throws LnetException;

    /** Returns how many bytes were read, or -1 at the end of the stream. */
    int read(ByteBuffer to) throws IOException;

    /** As {@link #read(ByteBuffer)}, going on into the second buffer once the first is full. */
    int read(ByteBuffer first, ByteBuffer second) throws IOException;

    /** Returns how many bytes were taken. */
    int write(ByteBuffer from) throws IOException;

    int write(ByteBuffer first, ByteBuffer second) throws IOException;

    /** Sends part of a file without copying it. Returns 0 at the file's end, as when the socket is full. */
    int write(FileSegment file, int offset, int count) throws IOException;

    /**
     * Has an I/O thread step a copy until that says {@code RETURN}, or returns false if there is no thread. A stream has
     * one copy for each direction. Only during a step may another thread than the loop read or write, and no step may
     * be under way at {@link #close}.
     */
    default boolean lend(Copy copy) {
        return false;
    }

    void setTos(int tos) throws IOException;

    Endpoint local();

    Endpoint remote();

    int sendBufferSize();

    int receiveBufferSize();

    /** Ends the output and makes {@link #close} a reset, so that what was written but not yet sent never arrives. */
    void discardOnClose();

    void close();
}
