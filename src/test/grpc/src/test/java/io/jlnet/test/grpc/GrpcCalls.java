package io.jlnet.test.grpc;

import com.google.common.util.concurrent.Futures;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.jlnet.lnet.Node;
import io.jlnet.netty.LnetChannels;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * The gRPC side of the benchmark's {@code GrpcLoad}. The mode is "defaults", or "jlnet" or "epoll" for those channels
 * with one epoll loop and direct executors. Only "jlnet" has a node.
 */
public final class GrpcCalls {
    private static final byte[] SMALL = new byte[64];

    private GrpcCalls() {}

    public static void serve(String mode, Node node, InetSocketAddress address, int size) throws IOException {
        NettyServerBuilder builder = mode.equals("defaults")
                ? NettyServerBuilder.forAddress(address)
                : transport(node).server(address).directExecutor();
        builder.addService(service()).build().start();
    }

    /** Returns ways to send {@code size} bytes, by name. Each runs its argument when the small reply has come. */
    public static Map<String, Consumer<Runnable>> connect(String mode, Node node, InetSocketAddress address, int size) {
        Channel channel = mode.equals("defaults")
                ? NettyChannelBuilder.forAddress(address).usePlaintext().build()
                : transport(node).client(address).directExecutor().build();
        byte[] request = new byte[size];
        ConcurrentLinkedQueue<Runnable> waiting = new ConcurrentLinkedQueue<>();
        StreamObserver<byte[]> stream = ClientCalls.asyncBidiStreamingCall(
                channel.newCall(ByteMethods.STREAM, CallOptions.DEFAULT),
                observer(reply -> waiting.remove().run(), () -> {}));
        return Map.of(
                "stream",
                done -> {
                    waiting.add(done);
                    stream.onNext(request);
                },
                "blocking",
                done -> {
                    ClientCalls.blockingUnaryCall(channel, ByteMethods.UNARY, CallOptions.DEFAULT, request);
                    done.run();
                },
                "future",
                done -> {
                    var reply = ClientCalls.futureUnaryCall(
                            channel.newCall(ByteMethods.UNARY, CallOptions.DEFAULT), request);
                    reply.addListener(
                            () -> {
                                try {
                                    Futures.getUnchecked(reply);
                                    done.run();
                                } catch (RuntimeException e) {
                                    abort(e);
                                }
                            },
                            Runnable::run);
                });
    }

    private static Transport transport(Node node) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        var loops = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());
        return node == null
                ? new Transport(EpollServerSocketChannel::new, EpollSocketChannel::new, loops)
                : new Transport(LnetChannels.server(node), LnetChannels.client(node), loops);
    }

    private static ServerServiceDefinition service() {
        return ServerServiceDefinition.builder(ByteMethods.SERVICE)
                .addMethod(ByteMethods.UNARY, ServerCalls.asyncUnaryCall((request, reply) -> {
                    reply.onNext(SMALL);
                    reply.onCompleted();
                }))
                .addMethod(
                        ByteMethods.STREAM,
                        ServerCalls.asyncBidiStreamingCall(
                                replies -> observer(request -> replies.onNext(SMALL), replies::onCompleted)))
                .build();
    }

    private static StreamObserver<byte[]> observer(Consumer<byte[]> onMessage, Runnable onEnd) {
        return new StreamObserver<>() {
            @Override
            public void onNext(byte[] message) {
                onMessage.accept(message);
            }

            @Override
            public void onError(Throwable failure) {
                abort(failure);
            }

            @Override
            public void onCompleted() {
                onEnd.run();
            }
        };
    }

    /** A figure from a run with an error in it would mean nothing. */
    private static void abort(Throwable failure) {
        failure.printStackTrace(System.out);
        Runtime.getRuntime().halt(1);
    }
}
