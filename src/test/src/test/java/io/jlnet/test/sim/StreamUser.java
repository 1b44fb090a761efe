package io.jlnet.test.sim;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.stream.Chunk;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;

/** An application at one end of a stream. It writes and reads in pieces of any size, at any pace, and checks each byte. */
final class StreamUser implements StreamListener {
    enum Ending {
        /** Shuts its output down, and reads to the end. */
        ORDERLY,
        /** Closes once it has written all, whatever is unread. */
        CLOSE,
        RESET
    }

    /** What one direction carries. */
    record Plan(int salt, long length, Ending ending) {}

    private static final int PERIOD = 1_100_009;
    private static final ByteBuffer PATTERN = pattern();

    final Incarnation node;
    final Plan out;
    final Plan in;
    Stream stream;
    LnetException failure;
    long read;
    boolean done;

    /** The longest pause between two reads, and between two writes. */
    long readPause = Clock.MICRO;

    long writePause = Clock.MICRO;
    long largestWrite = Node.MTU;
    boolean reads = true;
    boolean writes = true;

    private final SimulationContext context;
    private Chunk held;
    private long written;
    private boolean wroteAll;

    StreamUser(Incarnation node, Plan out, Plan in) {
        this.node = node;
        this.context = node.context;
        this.out = out;
        this.in = in;
    }

    private static ByteBuffer pattern() {
        byte[] bytes = new byte[PERIOD];
        new Random(1).nextBytes(bytes);
        return ByteBuffer.allocate(2 * PERIOD).put(bytes).put(bytes);
    }

    private static ByteBuffer bytesAt(Plan plan, long offset, long length) {
        return PATTERN.slice((int) ((plan.salt + offset) % PERIOD), (int) length);
    }

    void start(Stream opened) {
        stream = opened;
        stream.setListener(this);
        onWritable(stream);
    }

    @Override
    public void onReadable(Stream same) {
        context.clock.after(context.random.spread(Clock.MICRO, readPause), this::read);
    }

    @Override
    public void onWritable(Stream same) {
        context.clock.after(context.random.spread(Clock.MICRO, writePause), this::write);
    }

    private void read() {
        releaseChunk();
        if (done || !reads) {
            return;
        }
        try {
            held = stream.read();
            if (held != null) {
                if (!node.isOpen()) {
                    releaseChunk();
                }
                onReadable(stream);
            } else if (stream.isInputEnded()) {
                context.require(
                        read == in.length && in.ending != Ending.RESET,
                        Check.BYTES,
                        () -> stream + " ends after " + read + " bytes of " + in);
                closeIfOver();
            }
        } catch (LnetException e) {
            fail(e);
        }
    }

    /** Checks only now, so that a late write to the chunk shows. */
    void releaseChunk() {
        if (held != null) {
            int length = held.bytes().remaining();
            context.require(
                    length > 0 && read + length <= in.length && held.bytes().equals(bytesAt(in, read, length)),
                    Check.BYTES,
                    () -> stream + " has wrong bytes in the " + length + " at " + read);
            read += length;
            held.close();
            held = null;
        }
    }

    void writeOnce() {
        writes = true;
        write();
        writes = false;
        stream.flush();
    }

    private void write() {
        if (done || wroteAll || !writes) {
            return;
        }
        try {
            if (written == out.length) {
                endOutput();
                return;
            }
            long wanted = Math.min(out.length - written, context.random.spread(1 + largestWrite / 2000, largestWrite));
            boolean fills = context.random.oneIn(2);
            int count = fills
                    ? stream.write(wanted, room -> room.put(bytesAt(out, written, room.remaining())))
                    : stream.write(bytesAt(out, written, wanted));
            written += count;
            if (!context.random.oneIn(4)) {
                stream.flush();
            }
            if (fills ? count > 0 : count == wanted) {
                onWritable(stream);
            }
        } catch (IOException e) {
            if (in.ending == Ending.CLOSE) {
                // All that the peer wrote before its close must still arrive.
                wroteAll = true;
                closeIfOver();
            } else {
                fail((LnetException) e);
            }
        }
    }

    private void endOutput() {
        wroteAll = true;
        if (out.ending == Ending.RESET) {
            stream.reset();
        } else {
            stream.shutdownOutput();
        }
        if (out.ending == Ending.ORDERLY) {
            closeIfOver();
        } else {
            close();
        }
    }

    private void closeIfOver() {
        if (wroteAll && stream.isInputEnded()) {
            close();
        }
    }

    void fail(LnetException why) {
        failure = why;
        context.trace.note(node.machine + ": " + why.getMessage());
        close();
    }

    private void close() {
        releaseChunk();
        done = true;
        if (stream != null) {
            if (failure != null) {
                stream.reset();
            }
            stream.close();
        }
    }

    @Override
    public String toString() {
        return stream + " at " + node.machine + ", which wrote " + written + " of " + out + " and read " + read + " of "
                + in + ",";
    }
}
