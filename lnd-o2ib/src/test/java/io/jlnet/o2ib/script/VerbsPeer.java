package io.jlnet.o2ib.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.ControlEvent;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** A peer on any verbs that does what a test tells it to, and checks what a kernel would check. */
public abstract class VerbsPeer implements AutoCloseable {
    public static final int PORT = 987;

    public final Nid nid;
    public long stamp = 0x0006_6374_02bf_a8c1L;
    public ByteOrder order = ByteOrder.LITTLE_ENDIAN;

    boolean dropsImmediates;
    final Verbs verbs;
    final long domain;
    private final Nid target;
    private int sourcePort;

    private final int address;
    private final long listener;
    private final Device device;
    private final long channel;
    private final Map<Long, PeerConnection> connections = new LinkedHashMap<>();
    private final Queue<PeerConnection> requests = new ArrayDeque<>();
    private final List<MemoryRegion> regions = new ArrayList<>();

    /** Memory that the driver may write to. */
    public record Sink(ByteBuffer memory, MemoryRegion region) {
        /** Describes its first bytes, cut into fragments of these lengths. */
        public Frame.Descriptor describe(int... lengths) {
            List<Frame.Fragment> fragments = new ArrayList<>();
            long at = region.address();
            for (int length : lengths) {
                fragments.add(new Frame.Fragment(at, length));
                at += length;
            }
            return new Frame.Descriptor(region.remoteKey(), fragments);
        }

        public byte[] contents(int length) {
            byte[] contents = new byte[length];
            memory.get(0, contents);
            return contents;
        }
    }

    VerbsPeer(Verbs verbs, Nid nid, Nid target) throws VerbsException {
        this.verbs = verbs;
        this.target = target;
        this.nid = nid;
        address = (int) nid.toLong();
        listener = verbs.createId();
        verbs.bind(listener, address, PORT);
        verbs.listen(listener, 128);
        device = verbs.deviceOf(listener);
        domain = verbs.allocateDomain(device);
        channel = verbs.createChannel(device);
    }

    /** Lets things happen until a condition holds, or else fails the test. */
    public abstract void until(String what, BooleanSupplier condition);

    /** Returns the maker of handshakes, which does not know the driver's incarnation. */
    public Frames frames() {
        return new Frames(order, nid, stamp, target, 0);
    }

    public Sink sink(int length) throws VerbsException {
        ByteBuffer memory = ByteBuffer.allocateDirect(length);
        return new Sink(memory, register(memory, Verbs.Access.REMOTE_WRITE));
    }

    /** Waits for the driver to dial, and leaves the request unanswered. */
    public PeerConnection awaitRequest() {
        until("a connection request", () -> !requests.isEmpty());
        return requests.remove();
    }

    public int unansweredRequests() {
        return requests.size();
    }

    /** Takes the driver's next request as a kernel with default settings does. */
    public PeerConnection accept() throws VerbsException {
        PeerConnection connection = awaitRequest();
        return connection.accept(connection.handshake.depth(), connection.handshake.maxFragments());
    }

    /** Connects as a kernel with default settings does. */
    public PeerConnection connect() throws VerbsException {
        PeerConnection connection = dial(frames().request(8, 257));
        assertThat(connection.rejection).as("a rejection").isNull();
        return connection;
    }

    /** Sends a request, and waits for the answer. */
    /** Sets the port that later dials come from. */
    public void dialFrom(int port) {
        sourcePort = port;
    }

    public PeerConnection dial(Frame request) throws VerbsException {
        PeerConnection connection = startDial(request);
        until("an answer to the request", () -> connection.established || connection.ended);
        return connection;
    }

    public PeerConnection startDial(Frame request) throws VerbsException {
        long id = verbs.createId();
        verbs.bind(id, address, sourcePort);
        verbs.resolveAddress(id, (int) target.toLong(), PORT, 1000);
        PeerConnection connection = add(id);
        awaitOwn("the address", () -> connection.lastEvent == CmEvent.Kind.ADDRESS_RESOLVED);
        verbs.resolveRoute(id, 1000);
        awaitOwn("the route", () -> connection.lastEvent == CmEvent.Kind.ROUTE_RESOLVED);
        connection.dial(request);
        return connection;
    }

    /** Lets nothing else happen if it need not. */
    private void awaitOwn(String what, BooleanSupplier condition) {
        poll();
        if (!condition.getAsBoolean()) {
            until(what, condition);
        }
    }

    MemoryRegion register(ByteBuffer memory, Verbs.Access access) throws VerbsException {
        MemoryRegion region = verbs.register(domain, memory, access);
        regions.add(region);
        return region;
    }

    long newCompletionQueue() throws VerbsException {
        return verbs.createCompletionQueue(device, channel, 4096);
    }

    int poll() {
        int done = 0;
        for (ControlEvent event = verbs.nextEvent(); event != null; event = verbs.nextEvent()) {
            done++;
            if (event instanceof CmEvent cm && cm.kind() == CmEvent.Kind.CONNECT_REQUEST) {
                requests.add(add(cm.id()).requested(cm.privateData()));
            } else if (event instanceof CmEvent cm && cm.id() != listener) {
                connections.get(cm.id()).onEvent(cm);
            }
        }
        for (PeerConnection connection : connections.values()) {
            done += connection.poll();
        }
        return done;
    }

    @Override
    public void close() {
        connections.values().forEach(PeerConnection::destroy);
        verbs.destroyId(listener);
        regions.forEach(verbs::deregister);
        verbs.destroyChannel(channel);
        verbs.deallocateDomain(domain);
        verbs.close();
    }

    private PeerConnection add(long id) {
        PeerConnection connection = new PeerConnection(this, id);
        connections.put(id, connection);
        return connection;
    }
}
