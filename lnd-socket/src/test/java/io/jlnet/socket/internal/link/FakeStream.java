package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.memory.FileSegment;
import io.jlnet.lnet.LnetException;
import io.jlnet.socket.internal.sockets.Copy;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** One end of an in-memory connection. An end without a handler is the test's to script. */
public final class FakeStream implements Stream {
    private final Endpoint local;
    private final Endpoint remote;
    private final ArrayDeque<ByteBuffer> inbox = new ArrayDeque<>();
    public FakeStream other;
    Handler handler;
    /** How many unread bytes this end holds before the other's writes stall. */
    public int capacity = Integer.MAX_VALUE;

    IntSupplier mostPerCall = () -> Integer.MAX_VALUE;
    public LnetException connectFailure;
    RuntimeException writeFailure;
    public boolean closed;
    public boolean ended;
    public boolean reset;
    int tos = -1;
    int reads;
    int writes;
    /** Bytes that moved through the first of two buffers in a read, and the second in a write. */
    long directBytes;

    /** How many steps its stand-in for an I/O thread has made. */
    int lentSteps;
    /** Whether that makes a step in this poll, and whether there is one at all. */
    BooleanSupplier threadRuns = () -> true;

    boolean hasThread = true;

    private final List<Copy> running = new ArrayList<>();
    private final List<Copy> waiting = new ArrayList<>();
    private int unread;
    private boolean discards;
    private boolean watchesReads;
    private boolean watchesWrites;

    public FakeStream(Endpoint local, Endpoint remote) {
        this.local = local;
        this.remote = remote;
    }

    public int poll() {
        int events = 0;
        if (!closed && watchesReads && (unread > 0 || ended || reset)) {
            events++;
            handler.onReadable();
        }
        boolean writable = other == null ? connectFailure != null : other.unread < other.capacity || reset;
        if (!closed && watchesWrites && writable) {
            events++;
            handler.onWritable();
        }
        return events;
    }

    @Override
    public boolean lend(Copy copy) {
        assertThat(running).doesNotContain(copy);
        assertThat(waiting).doesNotContain(copy);
        return hasThread && running.add(copy);
    }

    int stepCopies(Scratch scratch, long now) {
        if (running.isEmpty() && waiting.isEmpty()) {
            return 0;
        }
        waiting.removeIf(
                copy -> (closed || reset || (copy.writes() ? other.unread < other.capacity : unread > 0 || ended))
                        && running.add(copy));
        List<Copy> due = List.copyOf(running);
        for (Copy copy : threadRuns.getAsBoolean() ? due : List.<Copy>of()) {
            lentSteps++;
            running.remove(copy);
            switch (copy.step(scratch, now)) {
                case STEP -> running.add(copy);
                case WAIT -> waiting.add(copy);
                case RETURN -> copy.tellLoop();
            }
        }
        return due.size();
    }

    /** Sends bytes whatever room there is. */
    public void send(byte[]... parts) {
        for (byte[] part : parts) {
            other.inbox.add(ByteBuffer.wrap(part));
            other.unread += part.length;
        }
    }

    public int unread() {
        return unread;
    }

    /** Returns all that has arrived. */
    byte[] take() {
        return take(unread);
    }

    public byte[] take(int count) {
        ByteBuffer all = ByteBuffer.allocate(count);
        drain(all, count);
        return all.array();
    }

    private int drain(ByteBuffer to, int most) {
        int count = Math.min(most, Math.min(unread, to.remaining()));
        for (int left = count; left > 0; ) {
            ByteBuffer head = inbox.peek();
            int step = Math.min(left, head.remaining());
            to.put(head.slice(head.position(), step));
            if (!head.position(head.position() + step).hasRemaining()) {
                inbox.poll();
            }
            left -= step;
        }
        unread -= count;
        return count;
    }

    private void check() throws IOException {
        if (closed) {
            throw new AssertionError("used after close");
        }
        if (reset) {
            throw new IOException("Connection reset");
        }
    }

    @Override
    public int read(ByteBuffer to) throws IOException {
        return read(ByteBuffer.allocate(0), to);
    }

    @Override
    public int read(ByteBuffer first, ByteBuffer second) throws IOException {
        check();
        reads++;
        if (unread == 0) {
            return ended ? -1 : 0;
        }
        int most = mostPerCall.getAsInt();
        int direct = drain(first, most);
        directBytes += direct;
        return direct + drain(second, most - direct);
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        return write(from, ByteBuffer.allocate(0));
    }

    @Override
    public int write(ByteBuffer first, ByteBuffer second) throws IOException {
        check();
        writes++;
        int most = Math.max(0, Math.min(mostPerCall.getAsInt(), other.capacity - other.unread));
        ByteArrayOutputStream taken = new ByteArrayOutputStream();
        for (ByteBuffer from : List.of(first, second)) {
            byte[] part = new byte[Math.min(most - taken.size(), from.remaining())];
            from.get(part);
            taken.writeBytes(part);
            directBytes += from == second ? part.length : 0;
        }
        send(taken.toByteArray());
        if (writeFailure != null) {
            throw writeFailure;
        }
        return taken.size();
    }

    @Override
    public void setHandler(Handler handler) {
        this.handler = handler;
    }

    @Override
    public void watchReads(boolean on) {
        watchesReads = on;
    }

    @Override
    public void watchWrites(boolean on) {
        watchesWrites = on;
    }

    @Override
    public boolean finishConnect() throws LnetException {
        if (connectFailure != null) {
            throw connectFailure;
        }
        return other != null;
    }

    @Override
    public int write(FileSegment file, int offset, int count) throws IOException {
        var bytes = new ByteArrayOutputStream();
        file.transferTo(offset, count, Channels.newChannel(bytes));
        return write(ByteBuffer.wrap(bytes.toByteArray()));
    }

    @Override
    public void setTos(int value) {
        tos = value;
    }

    @Override
    public Endpoint local() {
        return local;
    }

    @Override
    public Endpoint remote() {
        return remote;
    }

    @Override
    public int sendBufferSize() {
        return 87040;
    }

    @Override
    public int receiveBufferSize() {
        return 131072;
    }

    @Override
    public void discardOnClose() {
        discards = true;
    }

    @Override
    public void close() {
        closed = true;
        if (other != null) {
            other.reset |= discards;
            other.ended = true;
        }
    }
}
