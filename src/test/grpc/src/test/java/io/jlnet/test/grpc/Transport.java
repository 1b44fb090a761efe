package io.jlnet.test.grpc;

import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ServerCredentials;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.jlnet.lnet.Node;
import io.jlnet.netty.LnetChannels;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.nio.NioIoHandler;
import java.net.SocketAddress;
import java.util.concurrent.TimeUnit;

/** Makes gRPC's builders for one kind of channel. Closing it ends the event loops. */
record Transport(
        ChannelFactory<? extends ServerChannel> servers,
        ChannelFactory<? extends Channel> clients,
        EventLoopGroup loops)
        implements AutoCloseable {

    static Transport over(Node node) {
        return new Transport(
                LnetChannels.server(node),
                LnetChannels.client(node),
                new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()));
    }

    NettyServerBuilder server(SocketAddress address) {
        return server(address, InsecureServerCredentials.create());
    }

    NettyServerBuilder server(SocketAddress address, ServerCredentials credentials) {
        return NettyServerBuilder.forAddress(address, credentials)
                .channelFactory(servers)
                .bossEventLoopGroup(loops)
                .workerEventLoopGroup(loops);
    }

    NettyChannelBuilder client(SocketAddress address) {
        return client(address, InsecureChannelCredentials.create());
    }

    NettyChannelBuilder client(SocketAddress address, ChannelCredentials credentials) {
        return NettyChannelBuilder.forAddress(address, credentials)
                .channelFactory(clients)
                .eventLoopGroup(loops);
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 10, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
