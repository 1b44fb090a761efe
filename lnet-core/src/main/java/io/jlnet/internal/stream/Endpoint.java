package io.jlnet.internal.stream;

import io.jlnet.internal.runtime.collections.LongMap;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.internal.runtime.reuse.UseFutures;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.lnet.Reason;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamEndpoint;
import io.jlnet.stream.StreamOptions;
import io.jlnet.stream.StreamServer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/** A node's streams: finds the stream for each frame, and watches the peers. On the loop, except for its interface. */
public final class Endpoint implements StreamEndpoint {
    private static final int FIRST_FREE_PORT = 32768;
    private static final int PORTS = 65536;

    /** Unfinished handshakes. Each peer may have as many as are still free. */
    private static final int MAX_ACCEPTING = 32 << 10;

    private static final int MAX_IDLE = 1024;
    private static final long TRIM_PERIOD = TimeUnit.SECONDS.toNanos(1);

    final Node node;
    final Loop loop;
    final long peerTimeout;
    final Budget sending;
    final Budget receiving;
    final FrameSender frames;
    int accepting;

    private final RandomGenerator random;
    private final Runnable onStop;
    private final Alarm tick;
    private final Alarm trim;
    private final Map<Integer, Port> ports = new ConcurrentHashMap<>();
    private final AtomicInteger nextPort = new AtomicInteger();
    private final LongMap<Connection> connections = new LongMap<>();
    private final Map<Nid, Peer> peers = new HashMap<>();

    /** Streams that have ended with bytes unread, which the node's close must free. */
    private final Set<UserStream> unread = new LinkedHashSet<>();

    private final ArrayDeque<Segment> idleSegments = new ArrayDeque<>();
    private final ArrayDeque<Piece> idlePieces = new ArrayDeque<>();
    private volatile boolean stopped;

    private Endpoint(Node node, StreamOptions options, RandomGenerator random, Runnable onStop) {
        this.node = node;
        this.loop = node.loop();
        this.random = random;
        this.onStop = onStop;
        this.peerTimeout = options.peerTimeout().toNanos();
        this.sending = new Budget(node.buffers(), options.sendBytes(), 8L * Node.MTU);
        this.receiving = new Budget(node.buffers(), options.receiveBytes(), 4L * Node.MTU);
        this.frames = new FrameSender(node);
        this.tick = loop.newAlarm(this::onTick);
        this.trim = loop.newAlarm(this::onTrim);
    }

    /** The generator makes the ids and match bits, which are all that keeps other peers out of a stream. */
    public static Endpoint start(Node node, StreamOptions options, RandomGenerator random, Runnable onStop) {
        Endpoint endpoint = new Endpoint(node, options, random, onStop);
        new FrameReceiver(endpoint).open();
        node.addPeerListener(endpoint.new PathChanges());
        var unused = endpoint.<Void>newFuture().whenComplete((never, failure) -> endpoint.onNodeFailed());
        return endpoint;
    }

    @Override
    public StreamServer listen(int port) throws LnetException {
        requirePort(port, 0);
        for (int tries = port == 0 ? PORTS - FIRST_FREE_PORT : 1; tries > 0; tries--) {
            Port added = new Port(this, port == 0 ? newPort() : port);
            if (ports.putIfAbsent(added.port(), added) == null) {
                if (stopped) {
                    unbind(added);
                    throw nodeClosed();
                }
                return added;
            }
        }
        throw new LnetException(
                Reason.PORT_IN_USE, port == 0 ? "no stream port is free" : "stream port " + port + " is in use");
    }

    @Override
    public CompletableFuture<Stream> connect(Nid peer, int port, Duration timeout) {
        requirePort(port, 1);
        if (peer.equals(Nid.ANY)) {
            throw new IllegalArgumentException("a stream needs a peer, not the wildcard NID");
        }
        Dial dial = new Dial(this, peer, port, Timeouts.toNanos(timeout));
        if (!execute(dial::start)) {
            dial.future.completeExceptionally(nodeClosed());
        }
        return dial.future;
    }

    private static void requirePort(int port, int lowest) {
        if (port < lowest || port >= PORTS) {
            throw new IllegalArgumentException("a stream's port is " + lowest + " to 65535, not " + port);
        }
    }

    int newPort() {
        return FIRST_FREE_PORT + Math.floorMod(nextPort.getAndIncrement(), PORTS - FIRST_FREE_PORT);
    }

    void unbind(Port port) {
        ports.remove(port.port(), port);
    }

    /** From any thread. Returns false if the node is closed. */
    boolean execute(Runnable task) {
        try {
            loop.execute(task);
            return true;
        } catch (IllegalStateException e) {
            return false;
        }
    }

    <T> CompletableFuture<T> newFuture() {
        return UseFutures.failWithNode(loop.<T>newFuture());
    }

    static LnetException nodeClosed() {
        return new LnetException(Reason.SHUT_DOWN, "the stream's node is closed");
    }

    /** Never 0. */
    long newId() {
        return random.nextLong() | 1;
    }

    Segment newSegment() {
        return idleSegments.isEmpty() ? new Segment(this) : idleSegments.removeLast();
    }

    void recycle(Segment segment) {
        if (idleSegments.size() < MAX_IDLE) {
            idleSegments.add(segment);
        }
    }

    Piece newPiece() {
        return idlePieces.isEmpty() ? new Piece(this) : idlePieces.removeLast();
    }

    void recycle(Piece piece) {
        if (idlePieces.size() < MAX_IDLE) {
            idlePieces.add(piece);
        }
    }

    Peer peer(Nid nid) {
        if (peers.isEmpty()) {
            trim.set(TRIM_PERIOD);
            tick.set(peerTimeout / Peer.TICKS_PER_TIMEOUT);
        }
        return peers.computeIfAbsent(nid, added -> new Peer(this));
    }

    void add(Connection connection) {
        connections.put(connection.id, connection);
        connection.peer.connections++;
    }

    void remove(Connection connection) {
        connections.remove(connection.id);
        connection.peer.connections--;
        if (connection.user.inbox.held() > 0) {
            unread.add(connection.user);
        }
    }

    void onFrame(MatchEvent event, Frame frame, ByteBuffer bytes, int at) {
        if (stopped) {
            return;
        }
        Connection connection = connections.get(frame.to);
        if (frame.kind == Frame.OPEN) {
            onOpen(event, frame);
        } else if (connection != null && connection.isFor(frame)) {
            connection.onFrame(event, frame, bytes, at);
        } else if (frame.kind != Frame.UNKNOWN && frame.kind != Frame.REFUSE) {
            frames.answer(peer(event.initiator()), event, Frame.UNKNOWN, frame);
        }
    }

    private void onOpen(MatchEvent event, Frame frame) {
        Peer peer = peer(event.initiator());
        Port port = ports.get(frame.toPort());
        Connection repeated = peer.accepting.get(frame.from);
        if (repeated != null) {
            repeated.onOpen(event);
        } else if (port == null) {
            frames.answer(peer, event, Frame.REFUSE, frame);
        } else if (!port.isFull() && peer.accepting.size() < MAX_ACCEPTING - accepting) {
            Connection.accept(this, peer, port, event, frame);
        }
    }

    private void onTick() {
        peers.values().removeIf(peer -> !peer.tick());
        if (!peers.isEmpty()) {
            tick.set(peerTimeout / Peer.TICKS_PER_TIMEOUT);
        }
    }

    private void onTrim() {
        unread.removeIf(stream -> stream.inbox.held() == 0);
        boolean sends = sending.trim();
        boolean receives = receiving.trim();
        if (sends || receives || !peers.isEmpty() || !unread.isEmpty()) {
            trim.set(TRIM_PERIOD);
        }
    }

    /** Returns whether every output that has been ended has reached its peer, or failed. */
    public boolean isDrained() {
        return connections.values().stream().noneMatch(Connection::isDelivering);
    }

    boolean isStopped() {
        return stopped;
    }

    /** The node is closing. */
    void stop() {
        stopped = true;
        tick.cancel();
        trim.cancel();
        connections.values().forEach(connection -> connection.drop(nodeClosed()));
        release();
    }

    /** The loop has ended, so only the applications are told. */
    private void onNodeFailed() {
        if (!stopped) {
            stopped = true;
            for (Connection connection : connections.values()) {
                connection.user.onFailed(new LnetException(Reason.SHUT_DOWN, "the stream's node has failed"));
            }
            release();
        }
    }

    private void release() {
        unread.forEach(stream -> stream.inbox.drop(nodeClosed()));
        unread.clear();
        ports.values().forEach(Port::close);
        sending.close();
        receiving.close();
        onStop.run();
    }

    private final class PathChanges implements PeerListener {
        @Override
        public void onDown(Nid nid, LnetException why) {
            Peer peer = peers.get(nid);
            if (peer != null) {
                peer.forEachOpen(Connection::onConnectionLost);
                // That also reconnects a client, which its peer cannot dial.
                peer.probeOldest();
            }
        }

        @Override
        public void onRestart(Nid nid) {
            Peer peer = peers.get(nid);
            if (peer != null) {
                peer.probeOldest();
            }
        }

        @Override
        public void onTransportChange(PeerTransport transport) {
            for (Nid nid : transport.isDegraded() ? transport.nids() : List.<Nid>of()) {
                Peer peer = peers.get(nid);
                if (peer != null) {
                    peer.forEachOpen(Connection::onPathLost);
                }
            }
        }
    }
}
