package io.jlnet.test.sim;

import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.link.FakeListeningSocket;
import io.jlnet.socket.internal.link.FakeStream;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.ListeningSocket;
import io.jlnet.socket.internal.sockets.Sockets;
import io.jlnet.socket.internal.sockets.Stream;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One process's sockets. */
final class TcpStack implements Sockets, Poller {
    final SimulationContext context;
    final NetworkPaths paths;
    final List<TcpEnd> ends = new ArrayList<>();
    boolean outOfDescriptors;
    /** How many bytes the next connection that it dials may carry one way, or -1. */
    int nextDialResetsAfter = -1;

    private final Function<Endpoint, TcpStack> owners;
    private final Runnable waker;
    private final Map<Endpoint, FakeListeningSocket> ports = new LinkedHashMap<>();
    private boolean crashed;
    private int dials;

    TcpStack(SimulationContext context, NetworkPaths paths, Function<Endpoint, TcpStack> owners, Runnable waker) {
        this.context = context;
        this.paths = paths;
        this.owners = owners;
        this.waker = waker;
    }

    @Override
    public void wake() {
        waker.run();
    }

    /** Sends what the process has written, and what its reads have made room for. */
    void pump() {
        for (FakeListeningSocket port : ports.values()) {
            while (port.closed && !port.waiting.isEmpty()) {
                FakeStream unaccepted = port.waiting.remove();
                unaccepted.discardOnClose();
                unaccepted.close();
            }
        }
        for (TcpEnd end : ends) {
            if (crashed) {
                end.fallSilent();
            }
            end.pump();
            if (end.far != null) {
                end.far.pump();
            }
        }
        ends.removeIf(TcpEnd::isOver);
    }

    /** From now on peers learn of a closed socket only by sending to it. */
    void crash() {
        crashed = true;
        pump();
    }

    long openSockets() {
        return ends.stream().filter(end -> !end.stream.closed).count()
                + ports.values().stream().filter(port -> !port.closed).count();
    }

    @Override
    public Stream dial(InetAddress fromAddress, boolean fromLowPort, Endpoint to, int tos) throws LnetException {
        if (outOfDescriptors) {
            context.counts.add(FaultKind.NO_DESCRIPTORS, 1);
            throw new LnetException(Reason.SYSTEM_ERROR, "too many open files");
        }
        Endpoint from = new Endpoint(fromAddress, (fromLowPort ? Endpoint.HIGHEST_LOW_PORT : 60_000) - dials++ % 512);
        TcpEnd near = new TcpEnd(this, from, to);
        ends.add(near);
        paths.deliver(TcpEnd.addressOf(from), TcpEnd.addressOf(to), () -> {
            if (!near.stream.closed) {
                owners.apply(to).answer(near);
            }
        });
        return near.stream;
    }

    private void answer(TcpEnd caller) {
        Endpoint at = caller.stream.remote();
        Endpoint from = caller.stream.local();
        FakeListeningSocket port = ports.get(at);
        Runnable answer = caller::establish;
        if (port == null || port.closed || crashed) {
            answer = () -> {
                caller.stream.connectFailure = new LnetException(Reason.NOT_LISTENING, "nothing listens on " + at);
                caller.stack.wake();
            };
        } else {
            if (ends.stream().anyMatch(end -> isDialling(end, at, from))) {
                context.counts.add(FaultKind.SIMULTANEOUS_CONNECT, 1);
            }
            port.waiting.add(accept(caller).stream);
        }
        paths.deliver(TcpEnd.addressOf(at), TcpEnd.addressOf(from), answer);
    }

    private static boolean isDialling(TcpEnd end, Endpoint from, Endpoint to) {
        return end.stream.other == null
                && !end.stream.closed
                && end.stream.local().address().equals(from.address())
                && end.stream.remote().address().equals(to.address());
    }

    private TcpEnd accept(TcpEnd caller) {
        TcpEnd end = new TcpEnd(this, /* local= */ caller.stream.remote(), /* remote= */ caller.stream.local());
        end.far = caller;
        caller.far = end;
        ends.add(end);
        end.establish();
        if (caller.stack.nextDialResetsAfter >= 0) {
            (context.random.oneIn(2) ? caller : end).resetAfter(caller.stack.nextDialResetsAfter);
            caller.stack.nextDialResetsAfter = -1;
        }
        return end;
    }

    @Override
    public int poll() {
        int events = 0;
        for (FakeListeningSocket port : ports.values()) {
            port.outOfDescriptors = outOfDescriptors;
            events += port.poll();
        }
        for (int i = 0; i < ends.size(); i++) {
            events += ends.get(i).stream.poll();
        }
        return events;
    }

    @Override
    public ListeningSocket listen(Endpoint at) {
        pump();
        ports.put(at, new FakeListeningSocket());
        return ports.get(at);
    }

    @Override
    public Poller poller() {
        return this;
    }

    @Override
    public boolean mayBindLowPorts(InetAddress address) {
        return true;
    }

    @Override
    public void releaseClosed() {}

    @Override
    public void close() {
        pump();
    }

    @Override
    public boolean arm() {
        return true;
    }

    @Override
    public void await(long timeoutNanos) {
        throw new UnsupportedOperationException("nothing sleeps in a simulation");
    }

    @Override
    public boolean canBeWatched() {
        return false;
    }
}
