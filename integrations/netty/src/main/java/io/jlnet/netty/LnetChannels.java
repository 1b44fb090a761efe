package io.jlnet.netty;

import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.netty.channel.ChannelFactory;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.util.function.Function;

/**
 * Factories of Netty socket channels that run over a node's streams, on event loops of any kind.
 *
 * <p>The port of an {@link InetSocketAddress} is the stream port. A service usually gives its node the same port, with
 * {@code NodeBuilder.port}, and its clients then need to know no more than they did.
 */
public final class LnetChannels {
    private LnetChannels() {}

    /**
     * Returns a factory of client channels. They take {@code host:port} for the node {@code host:port@net}, or for
     * {@code host@net} if this node has plain NIDs itself. The net is this node's first tcp net, or else its first net,
     * or {@code tcp} if it names no interface. Discovery then finds the server's other NIDs, and so RDMA.
     */
    public static ChannelFactory<SocketChannel> client(Node node) {
        throw new UnsupportedOperationException();
    }

    /**
     * Returns a factory of client channels that ask {@code nidOf} which node serves an address. It runs on the
     * channel's event loop, and must not block.
     */
    public static ChannelFactory<SocketChannel> client(Node node, Function<InetSocketAddress, Nid> nidOf) {
        throw new UnsupportedOperationException();
    }

    /**
     * Returns a factory of server channels. They listen on all the node's interfaces, and bind to the wildcard or to
     * one of its addresses. Port 0 is the node's own port if it has one that no channel has taken, or else any free one.
     */
    public static ChannelFactory<ServerSocketChannel> server(Node node) {
        throw new UnsupportedOperationException();
    }
}
