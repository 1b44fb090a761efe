/** The o2ib driver's native library. It has no API of its own. */
@org.jspecify.annotations.NullMarked
module io.jlnet.shim {
    requires static org.jspecify;

    exports io.jlnet.shim.internal to
            io.jlnet.o2ib;
}
