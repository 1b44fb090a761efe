package io.jlnet.o2ib.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.CmEvent.Kind;
import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.MemoryWindow;
import io.jlnet.o2ib.internal.verbs.QueuePair;
import io.jlnet.o2ib.internal.verbs.QueuePair.Capacity;
import io.jlnet.o2ib.internal.verbs.ReceiveBatch;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The in-memory verbs are only worth having if they fail what a device fails. */
class FakeFabricTest {
    private static final Capacity FOUR = new Capacity(4, 4, 1, 64);

    private FakeFabric fabric;
    private End a;
    private End b;

    private final class End {
        final FakeHost host;
        final Verbs verbs;
        final ByteBuffer memory = ByteBuffer.allocateDirect(4096);
        final SendBatch batch = new SendBatch();
        final long bound;
        final long domain;
        final long channel;
        final long queue;
        final MemoryRegion region;
        long id;
        QueuePair queuePair;

        End(int address) throws VerbsException {
            host = fabric.host(address);
            verbs = host.open();
            bound = verbs.createId();
            verbs.bind(bound, address, 987);
            Device device = verbs.deviceOf(bound);
            domain = verbs.allocateDomain(device);
            channel = verbs.createChannel(device);
            queue = verbs.createCompletionQueue(device, channel, 6);
            region = verbs.register(
                    domain, memory, device.hasWindows() ? Verbs.Access.WINDOW_BIND : Verbs.Access.LOCAL_WRITE);
        }

        void useId(long chosen) throws VerbsException {
            id = chosen;
            queuePair = verbs.createQueuePair(id, domain, queue, FOUR);
        }

        void dial(int address) throws VerbsException {
            verbs.resolveAddress(bound, address, 987, 1000);
            expect(Kind.ADDRESS_RESOLVED);
            verbs.resolveRoute(bound, 1000);
            expect(Kind.ROUTE_RESOLVED);
            useId(bound);
            verbs.connect(id, new byte[] {7}, 5, 6);
        }

        CmEvent expect(Kind kind) {
            CmEvent event = (CmEvent) verbs.nextEvent();
            assertThat(event.kind()).isEqualTo(kind);
            return event;
        }

        void receive(int count) {
            ReceiveBatch receives = new ReceiveBatch();
            for (int i = 0; i < count; i++) {
                receives.add(i, region.address(), 16, region.localKey());
            }
            verbs.post(queuePair.handle(), receives, null);
        }

        void addSend(boolean inline) {
            batch.addSend(0, inline);
            batch.addSge(region.address(), 1, region.localKey());
        }

        void addWrite(long address, int length, int key) {
            batch.addWrite(0, address, key);
            batch.addSge(region.address(), length, region.localKey());
        }

        int post() {
            batch.signalLast();
            int accepted = verbs.post(queuePair.handle(), new ReceiveBatch(), batch);
            batch.clear();
            return accepted;
        }

        List<Integer> poll() {
            Completions into = new Completions();
            return IntStream.range(0, verbs.poll(queue, into))
                    .mapToObj(into::status)
                    .toList();
        }

        int openWindow(int length) throws VerbsException {
            MemoryWindow window = verbs.allocateWindow(domain);
            batch.addBind(0, window, window.firstKey() + 1, region, region.address() + 100, length);
            post();
            assertThat(poll()).containsExactly(Completions.SUCCESS);
            return window.firstKey() + 1;
        }
    }

    private void prepare(DeviceProfile profile) throws VerbsException {
        fabric = new FakeFabric(profile);
        a = new End(1);
        b = new End(2);
    }

    private void connect(DeviceProfile profile) throws VerbsException {
        prepare(profile);
        b.verbs.listen(b.bound, 1);
        a.dial(2);
        CmEvent request = b.expect(Kind.CONNECT_REQUEST);
        assertThat(request.privateData().limit()).isEqualTo(56);
        b.useId(request.id());
        b.verbs.accept(b.id, new byte[1], 6);
        assertThat(a.expect(Kind.ESTABLISHED).privateData().limit()).isEqualTo(196);
        b.expect(Kind.ESTABLISHED);
    }

    @Test
    void refusesWhereNobodyListensOrLives() throws VerbsException {
        prepare(DeviceProfile.SOFT_ROCE);
        a.dial(2);
        assertThat(a.expect(Kind.REJECTED).status()).isEqualTo(CmEvent.REJECT_NO_LISTENER);
        b.verbs.resolveAddress(b.bound, 3, 987, 1000);
        b.expect(Kind.ADDRESS_ERROR);
        Verbs unprivileged = fabric.unprivilegedHost(4).open();
        assertThatThrownBy(() -> unprivileged.bind(unprivileged.createId(), 4, 987))
                .hasMessageContaining("Permission denied");
    }

    @Test
    void readsASourceLateUnlessItIsInline() throws VerbsException {
        connect(DeviceProfile.CONNECTX5);
        for (boolean inline : new boolean[] {true, false}) {
            b.receive(1);
            a.memory.put(0, (byte) 1);
            a.addSend(inline);
            a.post();
            a.memory.put(0, (byte) 2);
            b.poll();
            assertThat(b.memory.get(0)).isEqualTo((byte) (inline ? 1 : 2));
        }
    }

    @Test
    void failsASendThatFindsNoReceiveAndFlushesTheRest() throws VerbsException {
        connect(DeviceProfile.SOFT_ROCE);
        a.addSend(false);
        a.addSend(false);
        a.post();
        assertThat(a.poll()).containsExactly(Completions.RNR_RETRIES_EXCEEDED, Completions.FLUSHED);
        assertThat(fabric.violations()).singleElement().asString().contains("no receive posted");
    }

    @ParameterizedTest
    @CsvSource({
        "100, 8, 0, false, 0",
        "101, 8, 0, false, 10",
        "99, 8, 0, false, 10",
        "100, 8, 1, false, 10",
        "100, 8, 0, true, 10"
    })
    void admitsAWriteOnlyWithinALiveWindow(int offset, int length, int keyError, boolean invalidated, int status)
            throws VerbsException {
        connect(DeviceProfile.CONNECTX5);
        int key = b.openWindow(8);
        if (invalidated) {
            b.batch.addInvalidate(0, key);
            b.post();
        }
        a.addWrite(b.region.address() + offset, length, key + keyError);
        a.post();
        assertThat(a.poll()).containsExactly(status);
    }

    @Test
    void holdsUnsignalledSlotsUntilALaterCompletionIsPolled() throws VerbsException {
        connect(DeviceProfile.SOFT_ROCE);
        int key = b.openWindow(8);
        for (int expected : new int[] {3, 1}) {
            for (int i = 0; i < 3; i++) {
                a.addWrite(b.region.address() + 100, 8, key);
            }
            assertThat(a.post()).isEqualTo(expected);
            b.poll();
        }
        assertThat(a.verbs.lastPostError()).isEqualTo(VerbsException.ENOMEM);
        assertThat(a.poll()).hasSize(1);
        a.addWrite(b.region.address() + 100, 8, key);
        assertThat(a.post()).isOne();
    }

    @Test
    void overrunsACompletionQueue() throws VerbsException {
        connect(DeviceProfile.SOFT_ROCE);
        a.verbs.disconnect(a.id);
        a.receive(4);
        IntStream.range(0, 3).forEach(i -> a.addSend(false));
        a.post();
        assertThat(a.verbs.poll(a.queue, new Completions())).isNegative();
        assertThat(fabric.violations()).singleElement().asString().contains("overran");
    }

    @ParameterizedTest
    @CsvSource({"SOFT_ROCE, 2", "CONNECTX5, 0"})
    void aCardPurgesTheCompletionsOfADestroyedQueuePair(DeviceProfile profile, int left) throws VerbsException {
        connect(profile);
        a.receive(2);
        a.verbs.disconnect(a.id);
        b.expect(Kind.DISCONNECTED);
        a.verbs.destroyQueuePair(a.id);
        assertThat(a.poll()).hasSize(left);
    }

    @Test
    void stallsWhileCutAndGoesOnWhenMended() throws VerbsException {
        connect(DeviceProfile.SOFT_ROCE);
        b.receive(2);
        for (boolean mended : new boolean[] {true, false}) {
            b.host.cut();
            a.addSend(false);
            a.post();
            assertThat(a.poll()).isEmpty();
            (mended ? (Runnable) b.host::mend : (Runnable) fabric::exhaustRetries).run();
            assertThat(a.poll()).containsExactly(mended ? Completions.SUCCESS : Completions.RETRIES_EXCEEDED);
        }
    }

    @Test
    void sizesQueuesAndWindowsByProfile() throws VerbsException {
        assertThat(DeviceProfile.CONNECTX5.grant(new Capacity(8192, 18, 2, 0)).receives())
                .isEqualTo(32);
        assertThatThrownBy(() -> DeviceProfile.CONNECTX5.grant(new Capacity(8193, 18, 2, 0)))
                .hasMessageContaining("Invalid argument");
        prepare(DeviceProfile.CONNECTX3_VF);
        assertThatThrownBy(() -> a.verbs.allocateWindow(a.domain)).isInstanceOf(VerbsException.class);
        assertThat(a.region.address()).isZero();
        assertThat(a.region.remoteKey()).isNegative();
    }

    @Test
    void notesTheWrongTeardownOrderAndWhatIsLeft() throws VerbsException {
        connect(DeviceProfile.SOFT_ROCE);
        a.openWindow(8);
        a.verbs.deregister(a.region);
        a.verbs.destroyId(a.id);
        a.verbs.destroyCompletionQueue(a.queue);
        a.verbs.destroyChannel(a.channel);
        a.verbs.close();
        assertThat(fabric.violations()).hasSize(5).allMatch(text -> text.contains("was freed before"));
        assertThat(fabric.leaks()).anyMatch(text -> text.startsWith("window"));
    }
}
