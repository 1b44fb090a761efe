/** The tcp driver: LNet over sockets. It has no API of its own. */
@org.jspecify.annotations.NullMarked
module io.jlnet.socket {
    requires io.jlnet.core;
    requires jdk.net;
    requires org.slf4j;

    provides io.jlnet.internal.driver.DriverProvider with
            io.jlnet.socket.internal.SocketDriverProvider;
}
