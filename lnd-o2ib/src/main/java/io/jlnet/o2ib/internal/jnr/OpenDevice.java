package io.jlnet.o2ib.internal.jnr;

import io.jlnet.o2ib.internal.jnr.bound.Shim;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The descriptors of a device that librdmacm has opened, and that it keeps open for as long as the process lives. */
record OpenDevice(Shim shim, int commands, int events) {
    static OpenDevice of(Shim shim, long context) {
        long[] out = new long[2];
        shim.jl_describe_device(context, out);
        return new OpenDevice(shim, (int) out[0], (int) out[1]);
    }

    /** Returns the device's file as the kernel names it, or "" if the descriptor is no device's any more. */
    String file() {
        try {
            String name =
                    Files.readSymbolicLink(Path.of("/proc/self/fd/" + commands)).toString();
            return name.startsWith("/dev/infiniband/uverbs") ? name : "";
        } catch (IOException closed) {
            return "";
        }
    }

    /** Only for a device that is being removed. */
    void release() {
        shim.jl_let_go_of_device(commands, events);
    }
}
