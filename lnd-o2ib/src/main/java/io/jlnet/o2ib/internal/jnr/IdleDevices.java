package io.jlnet.o2ib.internal.jnr;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Releases a Soft-RoCE device that is removed while no channel uses it. The removal waits for that, and with no id on
 * the device its only sign is that the device's file is deleted. The JDK's shared timer checks once a second.
 */
final class IdleDevices {
    private static final Executor IN_A_SECOND = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);
    /** Keyed by the device's command descriptor. */
    private static final Map<Integer, OpenDevice> WATCHED = new HashMap<>();

    private static boolean checking;

    private IdleDevices() {}

    static synchronized void watch(OpenDevice device) {
        WATCHED.put(device.commands(), device);
        if (!checking) {
            checking = true;
            IN_A_SECOND.execute(IdleDevices::check);
        }
    }

    static synchronized void forget(OpenDevice device) {
        WATCHED.remove(device.commands());
    }

    private static synchronized void check() {
        for (OpenDevice device : List.copyOf(WATCHED.values())) {
            String file = device.file();
            if (file.endsWith(" (deleted)")) {
                device.release();
                forget(device);
            } else if (file.isEmpty()) {
                forget(device);
            }
        }
        checking = !WATCHED.isEmpty();
        if (checking) {
            IN_A_SECOND.execute(IdleDevices::check);
        }
    }
}
