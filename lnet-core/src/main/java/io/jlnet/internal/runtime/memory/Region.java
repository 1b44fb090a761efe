package io.jlnet.internal.runtime.memory;

import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stretch of direct memory, and its registration with each device that has taken it. */
public final class Region {
    private record Pin(Registrar device, Registrar.Registration registration) {}

    enum Kind {
        /** The application's own memory. */
        REGISTERED,
        SLAB,
        LARGE_SLAB
    }

    private final Kind kind;
    final ByteBuffer bytes;
    /** Set, under the registry's lock, once it must not be pinned again. */
    boolean retired;
    // Copied on write, under the registry's lock, so that the loop reads it without one.
    private volatile List<Pin> pins = List.of();

    Region(ByteBuffer bytes, Kind kind) {
        this.kind = kind;
        this.bytes = bytes;
    }

    /** Returns null if that device must copy instead. */
    public Registrar.@Nullable Registration registrationWith(Registrar device) {
        List<Pin> current = pins;
        for (int i = 0; i < current.size(); i++) {
            if (current.get(i).device() == device) {
                return current.get(i).registration();
            }
        }
        return null;
    }

    void pin(Registrar device) throws LnetException {
        if (registrationWith(device) == null) {
            Registrar.Registration registration = kind == Kind.REGISTERED
                    ? device.register(bytes)
                    : device.registerSlab(bytes, kind == Kind.LARGE_SLAB);
            if (registration != null) {
                List<Pin> more = new ArrayList<>(pins);
                more.add(new Pin(device, registration));
                pins = more;
            }
        }
    }

    void unpin(Registrar device) {
        Registrar.Registration registration = registrationWith(device);
        if (registration != null) {
            pins = pins.stream().filter(pin -> pin.device() != device).toList();
            registration.close();
        }
    }
}
