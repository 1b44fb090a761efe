/** Netty socket channels over a node's streams. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("requires-transitive-automatic")
module io.jlnet.netty {
    requires transitive io.jlnet.core;
    requires transitive io.netty.transport;
    requires io.netty.buffer;
    requires io.netty.common;

    exports io.jlnet.netty;
}
