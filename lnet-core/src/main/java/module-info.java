/** LNet in Java: the public API and the protocol engine. Drivers are modules of their own. */
@org.jspecify.annotations.NullMarked
module io.jlnet.core {
    requires static transitive org.jspecify;
    requires static jdk.jfr;
    requires jdk.net;
    requires org.jctools.core;
    requires org.slf4j;
    requires org.snakeyaml.engine;

    exports io.jlnet;
    exports io.jlnet.lnet;
    exports io.jlnet.rpc;
    exports io.jlnet.internal.collect to
            io.jlnet.socket,
            io.jlnet.o2ib;
    exports io.jlnet.internal.control to
            io.jlnet.cli;
    exports io.jlnet.internal.control.admin to
            io.jlnet.cli;
    exports io.jlnet.internal.control.doctor to
            io.jlnet.cli;
    exports io.jlnet.internal.control.files to
            io.jlnet.cli;
    exports io.jlnet.internal.control.message to
            io.jlnet.cli;
    exports io.jlnet.internal.control.selftest to
            io.jlnet.cli;
    exports io.jlnet.internal.control.text to
            io.jlnet.cli;
    exports io.jlnet.internal.diagnosis to
            io.jlnet.socket,
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.diagnosis.local to
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.driver to
            io.jlnet.socket,
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.host to
            io.jlnet.cli;
    exports io.jlnet.internal.jvm to
            io.jlnet.socket,
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.ladder to
            io.jlnet.cli;
    exports io.jlnet.internal.log to
            io.jlnet.socket,
            io.jlnet.o2ib;
    exports io.jlnet.internal.loop to
            io.jlnet.socket,
            io.jlnet.o2ib;
    exports io.jlnet.internal.memory to
            io.jlnet.socket,
            io.jlnet.o2ib;
    exports io.jlnet.internal.metrics to
            io.jlnet.cli,
            io.jlnet.micrometer;
    exports io.jlnet.internal.policy to
            io.jlnet.cli;
    exports io.jlnet.internal.runner to
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.status to
            io.jlnet.cli,
            io.jlnet.micrometer;
    exports io.jlnet.internal.wire to
            io.jlnet.socket,
            io.jlnet.o2ib;

    uses io.jlnet.internal.driver.DriverProvider;
}
