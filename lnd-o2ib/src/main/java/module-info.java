/** The o2ib driver: LNet over RDMA queue pairs. It has no API of its own. */
@org.jspecify.annotations.NullMarked
module io.jlnet.o2ib {
    requires io.jlnet.core;
    requires io.jlnet.shim;
    requires org.jnrproject.ffi;
    requires org.slf4j;

    // jnr-ffi has no module descriptor, so nothing else would bring in what it needs.
    requires java.logging;
    requires org.objectweb.asm;

    // jnr-ffi implements these interfaces in a class loader of its own.
    opens io.jlnet.o2ib.internal.jnr.bound;

    provides io.jlnet.internal.driver.DriverProvider with
            io.jlnet.o2ib.internal.O2ibDriverProvider;
}
