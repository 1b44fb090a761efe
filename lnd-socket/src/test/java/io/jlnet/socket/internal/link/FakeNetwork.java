package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.ListeningSocket;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.sockets.Sockets;
import io.jlnet.socket.internal.sockets.Stream;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** In-memory TCP and one loop on virtual time, for any number of links. */
final class FakeNetwork implements Poller {
    final EventLoop loop = new EventLoop(0, new SplittableRandom(1));
    final Map<Endpoint, FakeListeningSocket> ports = new HashMap<>();
    /** Where connections get no answer at all. */
    final Set<Endpoint> silent = new HashSet<>();
    /** The dialling ends that drivers have opened. */
    final List<FakeStream> dialled = new ArrayList<>();

    final List<FakeStream> streams = new ArrayList<>();
    /** With more than two, links lend large payloads to the streams' stand-ins for I/O threads. */
    int cpus = 1;

    private final Scratch scratch = new Scratch(ByteBuffer.allocateDirect(64 << 10), 1);
    private long now;

    FakeNetwork() {
        loop.addPoller(this);
    }

    FakeListeningSocket listen(Endpoint at) {
        ports.put(at, new FakeListeningSocket());
        return ports.get(at);
    }

    private boolean listens(Endpoint at) {
        return ports.containsKey(at) && !ports.get(at).closed;
    }

    FakeStream connect(Endpoint from, Endpoint to) {
        FakeStream near = new FakeStream(from, to);
        streams.add(near);
        if (silent.contains(to)) {
            return near;
        }
        if (listens(to)) {
            near.other = new FakeStream(to, from);
            near.other.other = near;
            streams.add(near.other);
            ports.get(to).waiting.add(near.other);
        } else {
            near.connectFailure = new LnetException(Reason.NOT_LISTENING, "nothing listens on " + to);
        }
        return near;
    }

    /** Returns one process's view. */
    Sockets sockets(boolean privileged) {
        return new Sockets() {
            @Override
            public Poller poller() {
                return FakeNetwork.this;
            }

            @Override
            public ListeningSocket listen(Endpoint at) throws LnetException {
                if (at.isLow() && !privileged) {
                    return null;
                }
                if (listens(at)) {
                    throw new LnetException(Reason.PORT_IN_USE, at + " is in use");
                }
                return FakeNetwork.this.listen(at);
            }

            @Override
            public boolean mayBindLowPorts(InetAddress address) {
                return privileged;
            }

            @Override
            public Stream dial(InetAddress fromAddress, boolean fromLowPort, Endpoint to, int tos) {
                int port = (fromLowPort ? 1023 : 50000) - dialled.size() % 512;
                FakeStream stream = connect(new Endpoint(fromAddress, port), to);
                stream.tos = tos;
                dialled.add(stream);
                return stream;
            }

            @Override
            public void releaseClosed() {}

            @Override
            public int cpus() {
                return cpus;
            }

            @Override
            public void close() {}
        };
    }

    int step() {
        int work = loop.step(now);
        assertThat(loop.exceptions()).as("exceptions on the loop").isZero();
        return work;
    }

    /** Steps until nothing is left to do at this instant. */
    void settle() {
        for (int i = 0; i < 100_000; i++) {
            if (step() == 0) {
                return;
            }
        }
        throw new AssertionError("the loop spins");
    }

    void advanceMillis(long millis) {
        long end = now + TimeUnit.MILLISECONDS.toNanos(millis);
        settle();
        while (now < end) {
            now += Math.max(1, Math.min(loop.planSleep(), end - now));
            settle();
        }
    }

    @Override
    public int poll() {
        int events = 0;
        for (FakeListeningSocket port : ports.values()) {
            events += port.poll();
        }
        for (FakeStream stream : List.copyOf(streams)) {
            events += stream.stepCopies(scratch, now) + stream.poll();
        }
        return events;
    }

    @Override
    public boolean arm() {
        return false;
    }

    @Override
    public void await(long timeoutNanos) {}

    @Override
    public void wake() {}

    @Override
    public boolean canBeWatched() {
        return false;
    }
}
