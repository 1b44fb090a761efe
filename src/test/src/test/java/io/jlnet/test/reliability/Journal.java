package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Which calls have run, and what went wrong. All processes of a test share it through files, so it outlives a kill. */
final class Journal {
    /** Far more calls than are made within any one call's deadline. */
    private static final int SLOTS = 1 << 18;

    private static final int MOST_FAULT_BYTES = 1 << 16;
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    final Path folder;
    private final Path faults;
    /** The last id, and then a ring: the id of a call that has run, negated if it never may. */
    private final ByteBuffer calls;

    Journal(Path folder) throws IOException {
        this.folder = folder;
        this.faults = folder.resolve("faults");
        Files.write(faults, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        try (FileChannel file = FileChannel.open(
                folder.resolve("calls"),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            calls = file.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES * (1L + SLOTS));
        }
    }

    long newId() {
        return (long) LONGS.getAndAdd(calls, 0, 1L) + 1;
    }

    void onExecuted(long id) {
        long before = (long) LONGS.getAndSet(calls, slotOf(id), id);
        if (Math.abs(before) == id) {
            fault("call " + id + (before == id ? " ran twice" : " ran after its caller was told that it never would"));
        }
    }

    void onSucceeded(long id) {
        if ((long) LONGS.getVolatile(calls, slotOf(id)) != id) {
            fault("call " + id + " succeeded without running");
        }
    }

    void onFailed(long id, LnetException why) {
        if (!why.mayHaveArrived() && (long) LONGS.getAndSet(calls, slotOf(id), -id) == id) {
            fault("call " + id + " ran, but its caller was told that it did not: " + why);
        }
    }

    private static int slotOf(long id) {
        return Long.BYTES * (1 + (int) (id % SLOTS));
    }

    void fault(String what) {
        try {
            if (Files.size(faults) < MOST_FAULT_BYTES) {
                Files.writeString(faults, what + "\n", StandardOpenOption.APPEND);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(what, e);
        }
    }

    void assertNoFault() throws IOException {
        assertThat(Files.readAllLines(faults)).isEmpty();
    }
}
