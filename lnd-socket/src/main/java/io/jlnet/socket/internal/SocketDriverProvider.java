package io.jlnet.socket.internal;

import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.runtime.jvm.Preload;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.socket.internal.link.SocketDriver;
import io.jlnet.socket.internal.nio.NioSockets;

/** Provides the tcp driver, on the host's sockets. */
public final class SocketDriverProvider implements DriverProvider {
    @Override
    public int netType() {
        return Net.TCP.type();
    }

    @Override
    public Driver create(DriverContext context) throws LnetException {
        Preload.initialize(SocketDriverProvider.class, """
                handshake.Acceptance handshake.AcceptingLink handshake.DialFaults link.Connection link.ConnectionSet
                link.Dialer link.SocketPeer nio.Errno wire.ConnectionType wire.Hello wire.Magic
                frames.LentRead frames.LentWrites nio.IoThread sockets.Copy
                """);
        NioSockets sockets = NioSockets.open(context.scheduler());
        try {
            return new SocketDriver(context.scheduler(), context.settings(), context.guards(), sockets);
        } catch (OutOfMemoryError e) {
            sockets.close();
            throw e;
        }
    }
}
