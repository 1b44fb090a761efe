package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.access.Accessors;
import io.jlnet.internal.access.ClientSettings;
import io.jlnet.internal.rpc.metrics.CallMeters;
import io.jlnet.internal.rpc.transport.BestEffortSender;
import io.jlnet.internal.rpc.transport.GracefulClose;
import io.jlnet.internal.rpc.transport.MessageReceiver;
import io.jlnet.internal.rpc.wire.BulkArea;
import io.jlnet.internal.rpc.wire.Goaway;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.collections.LongMap;
import io.jlnet.internal.runtime.loop.Admission;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.ClientInterceptor;
import io.jlnet.rpc.ClientOptions;
import io.jlnet.rpc.RpcClient;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An {@link RpcClient}: finds the call that each reply is for. The loop owns its state. */
public final class Client implements RpcClient, MessageReceiver.Reader, PeerListener {
    private static final int MAX_CALLS = 1 << 14;

    final Node node;
    final Loop loop;
    final BestEffortSender bestEffort;
    final Admission admission = new Admission(MAX_CALLS, "the RPC client");
    final RpcHeader header = new RpcHeader();
    final SendWindow window;
    final CallMeters.Side meters;
    final Cancels cancels = new Cancels(this);
    final int replyBits;
    final ClientSettings<ClientInterceptor> settings;

    private final Map<Binding.Key, Binding> bindings = new HashMap<>();
    private final LongMap<Binding> bySession = new LongMap<>();
    private final SplittableRandom random;
    private final LongMap<Attempts> open = new LongMap<>();
    private final MessageReceiver receiver;
    private final GracefulClose shutdown;
    private final AtomicLong bulkKeys;
    private long lastId;
    boolean stopped;

    private Client(Node node, ClientOptions options, long seed) {
        Function<ClientOptions, ClientSettings<ClientInterceptor>> settingsOf = Accessors.of(ClientOptions.class);
        this.settings = settingsOf.apply(options);
        this.random = new SplittableRandom(seed);
        this.node = node;
        this.loop = node.loop();
        this.meters = CallMeters.of(node).client;
        this.bestEffort = new BestEffortSender(node);
        this.window = new SendWindow(loop);
        // Never 0, which marks a message that wants no reply.
        this.replyBits = random.nextInt() | 1;
        this.bulkKeys = new AtomicLong(random.nextLong());
        this.receiver = new MessageReceiver(node, RpcHeader.REPLY_PORTAL, Integer.toUnsignedLong(replyBits), this);
        this.shutdown = new GracefulClose(loop, receiver::close);
    }

    public static RpcClient start(Node node, long seed) {
        return start(node, ClientOptions.defaults(), seed);
    }

    public static RpcClient start(Node node, ClientOptions options, long seed) {
        Client client = new Client(node, options, seed);
        node.addPeerListener(client);
        client.receiver.open();
        return client;
    }

    @Override
    public Call newCall(Nid server, String service) {
        admission.requireOpen();
        return new ReusableCall(this, new Binding.Key(requireNonNull(server), requireNonNull(service)));
    }

    @Override
    public CompletableFuture<Void> whenReady() {
        CompletableFuture<Void> ready = loop.newFuture();
        admission.whenRoom(() -> node.executor().execute(() -> ready.complete(null)));
        return ready;
    }

    /** Callable from any thread. No key is reused, so an earlier call's bulk cannot reach a later one's buffer. */
    long nextBulkKey() {
        return bulkKeys.incrementAndGet() << BulkArea.KEY_BITS;
    }

    Binding bind(Binding.Key key) {
        Binding binding =
                bindings.computeIfAbsent(key, added -> new Binding(added, random.nextLong() | 1, loop.nanoTime()));
        bySession.put(binding.client, binding);
        return binding;
    }

    OperationQueue queueOf(Binding binding, int operation) {
        OperationQueue queue = binding.queues.get(operation);
        if (queue == null) {
            queue = new OperationQueue(loop, window);
            binding.queues.put(operation, queue);
        }
        return queue;
    }

    long jittered(long nanos) {
        return nanos - nanos / 4 + random.nextLong(nanos / 2);
    }

    /** Gives a call a new id, and reserves receive space for its reply. */
    void enter(Attempts call, Binding binding) {
        do {
            call.id = ++lastId;
        } while (open.get(RpcHeader.shortId(call.id)) != null);
        open.put(RpcHeader.shortId(call.id), call);
        binding.open.add(call);
        binding.lastId = call.id;
        receiver.expect(open.size());
    }

    void leave(Attempts call) {
        if (LinkedQueue.unlink(call)) {
            open.remove(RpcHeader.shortId(call.id));
        }
    }

    void onReleased() {
        admission.leave();
        if (admission.active() == 0) {
            shutdown.onIdle();
        }
    }

    @Override
    public void onMessage(MatchEvent event, RpcHeader reply, ByteBuffer body) {
        if (reply.kind == RpcHeader.GOAWAY) {
            Binding binding = senderOf(event, reply);
            if (binding != null) {
                binding.onGoaway(reply.incarnation, Goaway.read(reply, body));
            }
            return;
        }
        boolean ofCall =
                reply.kind == RpcHeader.REPLY || reply.kind == RpcHeader.PARKED || reply.kind == RpcHeader.OFFER;
        Attempts call = ofCall ? open.get(RpcHeader.shortIdOf(reply.returnAddress())) : null;
        if (call != null && call.replies.matches(event, reply)) {
            call.replies.onReply(reply, body);
        }
        if (reply.kind == RpcHeader.REPLY) {
            cancels.onReply(reply);
            Binding holder = reply.fields.get(RpcHeader.ACKNOWLEDGE) == null ? null : senderOf(event, reply);
            if (holder != null) {
                cancels.sendOnce(holder, reply.incarnation, reply.call);
            }
        }
    }

    private @Nullable Binding senderOf(MatchEvent event, RpcHeader message) {
        Binding binding = bySession.get(message.client);
        return binding != null && event.isFrom(binding.key.server()) ? binding : null;
    }

    @Override
    public void onDropped(MatchEvent event, boolean noRoom) {
        // Only calls that are no longer recent have no space reserved. The server's cache still has their replies.
        Attempts call = noRoom && event.headerData() != 0 ? open.get(RpcHeader.shortIdOf(event.headerData())) : null;
        if (call != null) {
            call.onMessageLost("the client had no room for the reply");
        }
    }

    @Override
    public void onDown(Nid nid, LnetException why) {
        resendTo(List.of(nid), why.getMessage());
    }

    @Override
    public void onTransportChange(PeerTransport transport) {
        if (transport.isDegraded()) {
            resendTo(transport.nids(), transport.reason());
        }
    }

    /** A request or its reply may have been on the path that was lost. */
    private void resendTo(List<Nid> server, @Nullable String why) {
        for (Binding binding : bindings.values()) {
            if (server.contains(binding.key.server())) {
                for (Attempts call = binding.open.peek(); call != null; call = call.next()) {
                    call.onMessageLost(why);
                }
            }
        }
    }

    @Override
    public void onClosed() {
        stopped = true;
        cancels.close();
        admission.close();
        node.removePeerListener(this);
        List.copyOf(bindings.values()).forEach(binding -> binding.waiting().forEach(Attempts::onClientClosed));
        open.values().forEach(Attempts::onClientClosed);
        finishClosing();
    }

    /**
     * Lets close return once every call has its outcome. It does not wait for releases, which the transport can delay.
     */
    void finishClosing() {
        if (stopped && open.size() == 0 && !window.hasWaiting()) {
            shutdown.onStopped();
        }
    }

    @Override
    public void close(Duration drainTime) {
        if (!loop.isCurrent()) {
            admission.close();
        }
        shutdown.run(drainTime, () -> admission.active() == 0);
    }

    @Override
    public void close() {
        close(GracefulClose.DEFAULT_DRAIN_TIME);
    }
}
