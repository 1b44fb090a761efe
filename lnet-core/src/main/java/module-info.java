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
    exports io.jlnet.stream;
    exports io.jlnet.internal.cause to
            io.jlnet.socket,
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.driver to
            io.jlnet.socket,
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.host to
            io.jlnet.cli;
    exports io.jlnet.internal.host.checks to
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.node.admin to
            io.jlnet.cli,
            io.jlnet.micrometer;
    exports io.jlnet.internal.node.metrics to
            io.jlnet.cli,
            io.jlnet.micrometer;
    exports io.jlnet.internal.ops.config to
            io.jlnet.cli;
    exports io.jlnet.internal.ops.config.read to
            io.jlnet.cli;
    exports io.jlnet.internal.ops.control to
            io.jlnet.cli;
    exports io.jlnet.internal.ops.control.commands to
            io.jlnet.cli;
    exports io.jlnet.internal.ops.control.files to
            io.jlnet.cli;
    exports io.jlnet.internal.ops.control.message to
            io.jlnet.cli;
    exports io.jlnet.internal.ops.control.selftest to
            io.jlnet.cli;
    exports io.jlnet.internal.ops.control.text to
            io.jlnet.cli;
    exports io.jlnet.internal.ops.doctor to
            io.jlnet.cli;
    exports io.jlnet.internal.protocol.policy to
            io.jlnet.cli;
    exports io.jlnet.internal.protocol.status to
            io.jlnet.cli,
            io.jlnet.micrometer;
    exports io.jlnet.internal.protocol.wire to
            io.jlnet.socket,
            io.jlnet.o2ib;
    exports io.jlnet.internal.rpc.metrics to
            io.jlnet.cli,
            io.jlnet.micrometer;
    exports io.jlnet.internal.runtime.collections to
            io.jlnet.socket,
            io.jlnet.o2ib;
    exports io.jlnet.internal.runtime.jvm to
            io.jlnet.socket,
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.runtime.log to
            io.jlnet.socket,
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.runtime.loop to
            io.jlnet.socket,
            io.jlnet.o2ib;
    exports io.jlnet.internal.runtime.memory to
            io.jlnet.socket,
            io.jlnet.o2ib,
            io.jlnet.cli;
    exports io.jlnet.internal.runtime.runner to
            io.jlnet.o2ib,
            io.jlnet.cli,
            io.jlnet.socket;
    exports io.jlnet.internal.runtime.text to
            io.jlnet.socket;

    uses io.jlnet.internal.driver.DriverProvider;
}
