package io.jlnet.test.bench.compare;

/** Two sides, and the type of net between them. The server is null for programs that are both ends. */
record Link(Side client, Side server, String net) {
    static final int MIB = 1 << 20;
    static final int SMALL = 64;
    static final int BULK_DEPTH = 8;

    /** Returns a {@link Load} with the transport of that class, below io.jlnet.test.bench. */
    JavaProgram load(String transport, int size, int depth, String mode, String... settings) {
        return new JavaProgram(
                new JavaProgram.Spec(client, server, transport, net, size, depth, mode), Variant.of(settings));
    }
}
