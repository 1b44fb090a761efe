package io.jlnet.internal.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.Locator;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Looks up routes and host names, on separate threads so that a slow name server holds up nothing else. */
final class HostLocator implements Locator {

    private final Host host;
    private final Nets nets;
    private final EventLoop loop;
    private final ExecutorService routes;
    private final ExecutorService names;

    HostLocator(Host host, Nets nets, EventLoop loop) {
        this.host = host;
        this.nets = nets;
        this.loop = loop;
        this.routes = newPool(1, loop);
        this.names = newPool(4, loop);
    }

    private static ExecutorService newPool(int size, EventLoop loop) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size,
                size,
                5,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                task -> loop.threads().forNode("jlnet-lookup", task));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    @Override
    public void findSource(Nid peer, boolean awaited, Consumer<Nid> onFound, Consumer<Fault> onFailure) {
        submit(
                routes,
                () -> {
                    Nid source = nets.addAutomatically(host.sourceFor(peer), awaited);
                    return () -> onFound.accept(source);
                },
                onFailure);
    }

    @Override
    public void resolve(Nid named, Consumer<List<Nid>> onAnswer) {
        submit(
                names,
                () -> {
                    // Sorted, since a name server may rotate them, and each is to get its turn.
                    List<Nid> nids = host.addressesOf(requireNonNull(named.hostName())).stream()
                            .map(address -> Nid.of(address, named.net()).withPortOf(named))
                            .filter(nid -> !nid.isLarge() || !nid.net().isRdma())
                            .distinct()
                            .sorted(Comparator.naturalOrder())
                            .toList();
                    return () -> onAnswer.accept(nids);
                },
                why -> onAnswer.accept(List.of()));
    }

    private interface LookUp {
        /** Returns what passes the answer on. */
        Runnable run() throws LnetException;
    }

    private void submit(ExecutorService pool, LookUp lookUp, Consumer<Fault> onFailure) {
        try {
            pool.execute(() -> answer(attempt(lookUp, onFailure)));
        } catch (RuntimeException | OutOfMemoryError e) {
            answer(() -> onFailure.accept(faultOf(e)));
        }
    }

    private static Runnable attempt(LookUp lookUp, Consumer<Fault> onFailure) {
        try {
            return lookUp.run();
        } catch (LnetException | RuntimeException | Error e) {
            return () -> onFailure.accept(faultOf(e));
        }
    }

    private static Fault faultOf(Throwable thrown) {
        if (thrown instanceof LnetException failure) {
            return Fault.of(failure);
        }
        return thrown instanceof ClosedException
                ? Engine.CLOSED
                : new Fault(Reason.SYSTEM_ERROR, "the look-up failed: " + thrown);
    }

    private void answer(Runnable action) {
        try {
            loop.execute(action);
        } catch (ClosedException e) {
            // The node has ended whatever waited.
        }
    }

    void close() {
        routes.shutdown();
        names.shutdown();
    }
}
