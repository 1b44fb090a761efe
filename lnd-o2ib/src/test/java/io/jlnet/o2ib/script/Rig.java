package io.jlnet.o2ib.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.Pages;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.ScriptedEngine.Arrival;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * One real o2ib link between a scripted engine and a scripted peer. The test's thread is the loop, and time moves only
 * when the test says so. Closing it checks that nothing was misused, left unfinished or leaked.
 */
public final class Rig implements AutoCloseable {
    public static final Nid NID = Nid.parse("10.0.0.1@o2ib");
    public static final Nid PEER = Nid.parse("10.0.0.2@o2ib");
    public static final NetConfig DEFAULTS = NetConfig.of(NID);
    public static final long STAMP = 1_700_000_000_000_000L;

    /** Short enough that the loop never takes it for a pause of its own. */
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(250);

    public final FakeFabric fabric;
    public final FakeHost host;
    public final ScriptedPeer peer;
    public final ScriptedEngine engine = new ScriptedEngine();

    public DriverSettings settings = DriverSettings.DEFAULTS;
    public PinBudget budget;
    public Link link;

    private final EventLoop loop = new EventLoop(0, new SplittableRandom(1));
    public final Map<Limit, Long> limits = new EnumMap<>(Limit.class);
    public final Guards guards = new Guards(loop, limit -> limits.getOrDefault(limit, limit.byDefault()));
    public final NodeBuffers buffers;
    private final List<Departure> departures = new ArrayList<>();
    private final List<ScriptedPeer> peers = new ArrayList<>();
    private Driver driver;
    private long now;

    public Rig(DeviceProfile profile, boolean privileged) throws VerbsException {
        this(profile, privileged, Pages.OF_4_KIB);
    }

    public Rig(DeviceProfile profile, boolean privileged, Pages pages) throws VerbsException {
        budget = new PinBudget(Long.MAX_VALUE, "no limit", null, pages);
        buffers = new NodeBuffers(PoolSettings.DEFAULTS, loop, Runnable::run, pages);
        fabric = new FakeFabric(profile);
        host = privileged ? fabric.host((int) NID.toLong()) : fabric.unprivilegedHost((int) NID.toLong());
        host.usePageSize(pages.size());
        peer = addPeer(PEER);
    }

    /** Adds a peer on a host of its own. */
    public ScriptedPeer addPeer(Nid nid) throws VerbsException {
        ScriptedPeer added = new ScriptedPeer(this, fabric.host((int) nid.toLong()), nid);
        peers.add(added);
        return added;
    }

    public static byte[] pattern(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    public static byte[] contents(Memory memory) {
        ByteBuffer copy = ByteBuffer.allocate((int) memory.length());
        memory.copyTo(0, copy, 0, copy.capacity());
        return copy.array();
    }

    public void start(NetConfig config) throws LnetException {
        driver = new O2ibDriverProvider(host).create(new DriverContext(loop, settings, budget, guards));
        loop.addPoller(driver.poller());
        link = driver.open(
                new LinkSettings(config, config.nid(), "ib0", 0, Instant.ofEpochSecond(STAMP / 1_000_000)), engine);
        buffers.addDevice(link.registrar(), Long.MAX_VALUE);
        link.start();
    }

    public Memory registered(byte[] contents) throws LnetException {
        Buffer buffer = buffers.allocate(contents.length);
        buffer.bytes().put(contents);
        return Memory.of(buffer, buffers);
    }

    public Memory register(ByteBuffer own) throws LnetException {
        return Memory.of(buffers.register(own), buffers);
    }

    public Memory gather(List<Buffer> parts) {
        return Memory.of(buffers.gather(parts), buffers);
    }

    public Departure put(int length) throws LnetException {
        return put(registered(pattern(length)));
    }

    public Departure put(Memory source) {
        return send(message(MessageType.PUT, source));
    }

    public Departure get(Memory sink, boolean exact) {
        Departure message = message(MessageType.GET, sink);
        message.exactLength = exact;
        return send(message);
    }

    public Departure message(MessageType type, Memory memory) {
        Departure message = new Departure();
        message.peer = PEER;
        message.memory = memory;
        message.length = (int) memory.length();
        message.header.type = type;
        message.header.source = NID;
        message.header.destination = PEER;
        message.header.payloadLength = type == MessageType.GET ? 0 : message.length;
        message.header.length = message.length;
        return message;
    }

    public Departure send(Departure message) {
        departures.add(message);
        link.send(message);
        return message;
    }

    /** Waits for the end of a message, and returns its failure, or null. */
    public Fault outcome(Departure message) {
        until("the end of a message", () -> message.endings > 0);
        return message.failure;
    }

    /** Returns the newest message that the link has handed up. */
    public Arrival arrival() {
        until("a message", () -> !engine.arrivals.isEmpty());
        return engine.arrivals.get(engine.arrivals.size() - 1);
    }

    /** Lets all happen that can without time passing, and then demands a condition. */
    public void until(String what, BooleanSupplier condition) {
        settle();
        assertThat(condition.getAsBoolean()).as("waiting for %s", what).isTrue();
    }

    public void settle() {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        for (int quietRounds = 0; quietRounds < 2; ) {
            // First, since the control thread hands its results over before it sleeps.
            boolean idle = host.isIdle();
            int work = peers.stream().mapToInt(ScriptedPeer::poll).sum() + loop.step(now);
            quietRounds = idle && work == 0 ? quietRounds + 1 : 0;
            if (!idle && work == 0) {
                LockSupport.parkNanos(20_000);
            }
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("the link never came to rest");
            }
        }
    }

    /** Lets the control thread hand over all that it has, while the loop stands still. */
    void awaitControlThread() {
        for (int i = 0; i < 30_000 && !host.isIdle(); i++) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    public void pass(Duration time) {
        settle();
        for (long end = now + time.toNanos(); now < end; ) {
            now = Math.min(end, now + TICK);
            settle();
        }
    }

    /** Closes the link, which must be done within 2 seconds. */
    public void stop() {
        if (link != null) {
            AtomicBoolean done = new AtomicBoolean();
            link.close(() -> done.set(true));
            pass(Duration.ofSeconds(2));
            assertThat(done).isTrue();
            buffers.removeDevice(link.registrar());
            link.dispose();
            link = null;
        }
        if (driver != null) {
            loop.removePoller(driver.poller());
            driver.close();
            driver = null;
        }
    }

    @Override
    public void close() {
        stop();
        peers.forEach(ScriptedPeer::close);
        assertThat(loop.exceptions()).as("exceptions on the loop").isZero();
        assertThat(fabric.violations()).isEmpty();
        assertThat(fabric.leaks()).isEmpty();
        assertThat(guards.connections()).as("connections that are counted").isZero();
        assertThat(budget.used()).as("bytes charged to the budget").isZero();
        assertThat(departures).allMatch(message -> message.endings == (message.withdrawn ? 0 : 1), "ended once");
        assertThat(engine.arrivals).allMatch(message -> message.finishes == 1, "finished once");
    }
}
