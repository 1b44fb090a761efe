package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.EngineAdmin;
import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Transfer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** An engine with its loop and links. Discovery is off until asked for, so that a test sees only its own messages. */
final class TestNode {
    final EventLoop loop;
    final Engine engine;
    final NodeBuffers buffers;
    final List<ScriptedLink> links = new ArrayList<>();
    private final Fabric fabric;
    Discovery discovery;
    EngineAdmin admin;
    int expectedExceptions;
    boolean paused;

    TestNode(Fabric fabric) {
        this.fabric = fabric;
        loop = new EventLoop(fabric.now, new SplittableRandom(fabric.nodes.size()));
        buffers = new NodeBuffers(new PoolSettings(16 << 20, true), loop, Runnable::run);
        engine = new Engine(loop, buffers, Runnable::run, Instant.EPOCH);
    }

    TestNode discovering() {
        run(() -> {
            admin = new EngineAdmin(engine, Duration.ofSeconds(5));
            discovery = admin.discovery;
        });
        return this;
    }

    ScriptedLink add(NetConfig config) {
        LocalInterface local = engine.newInterface(new LinkSettings(config, config.nid(), "test", 0, Instant.EPOCH));
        ScriptedLink link = new ScriptedLink(fabric, local);
        links.add(link);
        loop.addPoller(link);
        run(() -> engine.add(local, link));
        return link;
    }

    void limit(Limit limit, long value) {
        engine.settings.set(Setting.of(limit), value);
    }

    long refusals(Limit limit) {
        return engine.statistics.all().get(Statistic.refusalsAt(limit));
    }

    ScriptedLink link() {
        return links.get(0);
    }

    void remove(ScriptedLink link) {
        run(() -> engine.remove(link.host, () -> {}));
    }

    void close() {
        if (!engine.closing) {
            run(engine::close);
            links.stream().filter(link -> link.host.closedBy == null).forEach(this::remove);
        }
    }

    /** Runs an action on the loop, and then all that follows from it. */
    void run(Runnable action) {
        loop.execute(action);
        fabric.settle();
    }

    void administer(Admin.Change change) throws LnetException {
        change.apply(admin);
        fabric.settle();
    }

    Buffer buffer(byte[] bytes) {
        return Memory.wrap(ByteBuffer.wrap(bytes));
    }

    Transfer transfer(Nid to, int length) {
        return engine.newTransfer(1)
                .to(to)
                .portal(Fabric.PORTAL)
                .timeout(Duration.ofSeconds(10))
                .buffer(buffer(new byte[length]));
    }

    MatchEntry entry(int length, MatchOption... options) {
        return engine.newMatchEntry(1).portal(Fabric.PORTAL).options(options).buffer(buffer(new byte[length]));
    }

    /** Returns each peer's NIDs. */
    List<List<Nid>> peers() {
        return engine.peers.peers().stream()
                .filter(peer -> !peer.primaryNid().equals(Nid.LO))
                .map(peer ->
                        peer.interfaces().stream().map(remote -> remote.nid).toList())
                .toList();
    }

    void assertCreditsAreBack() {
        Stream<CreditStatus> ofPeers = engine.peers.peers().stream()
                .flatMap(peer -> peer.interfaces().stream())
                .flatMap(remote -> Stream.of(remote.credits.status(), remote.routerCredits.status()));
        Stream.concat(ofPeers, links.stream().map(link -> link.host.credits.status()))
                .forEach(credits -> assertThat(credits.available()).isEqualTo(credits.max()));
        assertThat(engine.sender.underWay()).isZero();
        assertThat(engine.counters.deferred).isZero();
        assertThat(engine.statistics.router().pools().values()).allMatch(pool -> pool.available() == pool.max());
        assertThat(engine.peers.peers().stream().flatMap(Peer::paths))
                .allMatch(path -> path.load == 0
                        && path.movable == 0
                        && path.urgent == 0
                        && path.held == 0
                        && path.longUnderWay == 0
                        && path.waitingForInterface == 0);
    }
}
