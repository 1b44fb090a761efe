package io.jlnet.netty;

import io.jlnet.Streams;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.stream.StreamEndpoint;
import io.netty.channel.ChannelFactory;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.function.Function;

/**
 * Factories of Netty socket channels that run over a node's streams, on event loops of any kind.
 *
 * <p>The port of an {@link InetSocketAddress} is the stream port. A service usually gives its node the same port, with
 * {@code NodeBuilder.port}, and its clients then need to know no more than they did. Each method starts the
 * node's streams if need be, and throws {@link IllegalStateException} if the node is closed.
 */
public final class LnetChannels {
    private LnetChannels() {}

    /**
     * Returns a factory of client channels. They take {@code host:port} for the node {@code host:port@net}, or for
     * {@code host@net} if this node has plain NIDs itself. The net is this node's first tcp net, or else its first net,
     * or {@code tcp} if it names no interface. Discovery then finds the server's other NIDs, and so RDMA.
     */
    public static ChannelFactory<SocketChannel> client(Node node) {
        return client(node, address -> Addresses.nidOf(address, node.nids()));
    }

    /**
     * Returns a factory of client channels that ask {@code nidOf} which node serves an address. It runs on the
     * channel's event loop, and must not block.
     */
    public static ChannelFactory<SocketChannel> client(Node node, Function<InetSocketAddress, Nid> nidOf) {
        Objects.requireNonNull(nidOf);
        StreamEndpoint endpoint = Streams.of(node);
        return () -> new StreamChannel(node, new Dialer(endpoint, nidOf));
    }

    /**
     * Returns a factory of server channels. They listen on all the node's interfaces, and bind to the wildcard or to
     * one of its addresses. Port 0 is the node's own port if it has one that no channel has taken, or else any free one.
     */
    public static ChannelFactory<ServerSocketChannel> server(Node node) {
        StreamEndpoint endpoint = Streams.of(node);
        return () -> new ListenerChannel(node, endpoint);
    }
}
