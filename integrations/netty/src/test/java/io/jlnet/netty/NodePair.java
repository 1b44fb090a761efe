package io.jlnet.netty;

import io.jlnet.NodeBuilder;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.DefaultEventLoopGroup;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.util.concurrent.TimeUnit;

/** A server's node and a client's, each with an event loop. */
final class NodePair implements AutoCloseable {
    final Node server;
    final Node client;
    final EventLoopGroup serverLoop;
    final EventLoopGroup clientLoop;

    NodePair(Node server, Node client, String loops) {
        this.server = server;
        this.client = client;
        serverLoop = newLoop(loops);
        clientLoop = newLoop(loops);
    }

    static NodePair inMemory(TestNetwork network, String loops) throws LnetException {
        return new NodePair(
                network.node("10.0.0.1@o2ib").start(),
                network.node("10.0.0.2@o2ib").start(),
                loops);
    }

    static NodePair onLoopback(String loops) throws LnetException {
        return new NodePair(
                withFreePort(), new NodeBuilder().unlisted().detectLeaks().start(), loops);
    }

    static Node withFreePort() throws LnetException {
        return new NodeBuilder()
                .net(NetConfig.of(Nid.parse("127.0.0.1:0@tcp")))
                .unlisted()
                .detectLeaks()
                .start();
    }

    private static EventLoopGroup newLoop(String kind) {
        return switch (kind) {
            case "nio" -> new NioEventLoopGroup(1);
            case "epoll" -> new EpollEventLoopGroup(1);
            default -> new DefaultEventLoopGroup(1);
        };
    }

    Nid serverNid() {
        return server.nids().get(0);
    }

    ServerBootstrap serverBootstrap() {
        return new ServerBootstrap().group(serverLoop).channelFactory(LnetChannels.server(server));
    }

    /** It reaches every stream port of the server, whether or not that has a port of its own. */
    Bootstrap clientBootstrap() {
        Nid nid = serverNid();
        return new Bootstrap().group(clientLoop).channelFactory(LnetChannels.client(client, address -> nid));
    }

    @Override
    public void close() {
        clientLoop.shutdownGracefully(0, 30, TimeUnit.SECONDS).syncUninterruptibly();
        serverLoop.shutdownGracefully(0, 30, TimeUnit.SECONDS).syncUninterruptibly();
        try (server) {
            client.close();
        }
    }
}
