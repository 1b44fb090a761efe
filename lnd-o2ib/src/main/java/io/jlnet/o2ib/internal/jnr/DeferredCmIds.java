package io.jlnet.o2ib.internal.jnr;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * Keeps the ids of connections that ended while their interface could not send, and destroys them once it can.
 * Destroying one sends a connection-manager message, and Soft-RoCE in Linux 6.1 never again receives such a message
 * after it has failed to send one. Not thread-safe.
 */
final class DeferredCmIds {
    private final LongConsumer destroy;
    private final Map<Integer, List<Long>> byAddress = new HashMap<>();

    DeferredCmIds(LongConsumer destroy) {
        this.destroy = destroy;
    }

    static boolean canSendFrom(int address) {
        try {
            InetAddress local = InetAddress.getByAddress(
                    ByteBuffer.allocate(4).putInt(address).array());
            if (local.isLoopbackAddress()) {
                return true;
            }
            NetworkInterface holder = NetworkInterface.getByInetAddress(local);
            return holder != null && holder.isUp();
        } catch (IOException e) {
            return true;
        }
    }

    /** Takes an {@code rdma_cm_id} that has no queue pair any more. */
    void keep(int address, long pointer) {
        byAddress.computeIfAbsent(address, unused -> new ArrayList<>()).add(pointer);
    }

    void destroyWherePossible() {
        if (!byAddress.isEmpty()) {
            byAddress.keySet().stream()
                    .filter(DeferredCmIds::canSendFrom)
                    .toList()
                    .forEach(this::destroyAt);
        }
    }

    void destroyAll() {
        List.copyOf(byAddress.keySet()).forEach(this::destroyAt);
    }

    private void destroyAt(int address) {
        requireNonNull(byAddress.remove(address)).forEach(destroy::accept);
    }
}
