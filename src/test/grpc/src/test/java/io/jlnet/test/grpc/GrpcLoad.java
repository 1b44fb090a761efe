package io.jlnet.test.grpc;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.util.ResourceLeakDetector;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * The benchmark's gRPC over jlnet's tcp and over Netty's epoll, in alternating slices.
 *
 * <p>{@code GrpcLoad serve|send SERVER CLIENT PORT SECONDS}
 */
public final class GrpcLoad {
    private static final int SLICES = 10;
    private static final int WARM_UP_SLICES = 20;
    private static final int DEPTH = 8;
    private static final byte[] LARGE = new byte[1 << 20];
    private static final byte[] SMALL = new byte[64];

    private GrpcLoad() {}

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> abort(thrown));
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        boolean serves = args[0].equals("serve");
        int port = Integer.parseInt(args[3]);
        int seconds = Integer.parseInt(args[4]);
        InetSocketAddress address = new InetSocketAddress(args[1], port + 1);
        Transport jlnet = Transport.over(TcpNodes.start(args[serves ? 1 : 2], port));
        Transport epoll = new Transport(
                EpollServerSocketChannel::new,
                EpollSocketChannel::new,
                new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory()));
        if (serves) {
            jlnet.server(address).directExecutor().addService(service()).build().start();
            epoll.server(address).directExecutor().addService(service()).build().start();
            System.out.println("ready");
            TimeUnit.SECONDS.sleep(20L * seconds + 120);
        } else {
            measure(
                    jlnet.client(address).directExecutor().build(),
                    epoll.client(address).directExecutor().build(),
                    TimeUnit.SECONDS.toNanos(seconds) / SLICES);
        }
        Runtime.getRuntime().halt(0);
    }

    private static ServerServiceDefinition service() {
        return ServerServiceDefinition.builder(ByteMethods.SERVICE)
                .addMethod(ByteMethods.UNARY, ServerCalls.asyncUnaryCall((request, reply) -> {
                    reply.onNext(request);
                    reply.onCompleted();
                }))
                .addMethod(
                        ByteMethods.STREAM,
                        ServerCalls.asyncBidiStreamingCall(
                                replies -> observer(request -> replies.onNext(SMALL), replies::onCompleted)))
                .build();
    }

    private static void measure(Channel jlnet, Channel epoll, long slice) throws Exception {
        Map<String, Callable<Double>> cases = new LinkedHashMap<>();
        cases.put("jlnet_mib_per_s", () -> stream(jlnet, slice));
        cases.put("epoll_mib_per_s", () -> stream(epoll, slice));
        cases.put("jlnet_us", () -> roundTrip(jlnet, slice));
        cases.put("epoll_us", () -> roundTrip(epoll, slice));
        Map<String, Double> means = new LinkedHashMap<>();
        for (int i = -WARM_UP_SLICES; i < SLICES; i++) {
            for (var each : cases.entrySet()) {
                means.merge(
                        each.getKey(),
                        (i < 0 ? 0 : 1.0 / SLICES) * each.getValue().call(),
                        Double::sum);
            }
        }
        means.forEach((key, mean) -> System.out.println(key + " " + mean));
    }

    /** Returns MiB per second. */
    private static double stream(Channel channel, long nanos) throws InterruptedException {
        Semaphore room = new Semaphore(DEPTH);
        StreamObserver<byte[]> requests = ClientCalls.asyncBidiStreamingCall(
                channel.newCall(ByteMethods.STREAM, CallOptions.DEFAULT), observer(reply -> room.release(), () -> {}));
        long start = System.nanoTime();
        long count = 0;
        for (; System.nanoTime() - start < nanos; count++) {
            room.acquire();
            requests.onNext(LARGE);
        }
        room.acquire(DEPTH);
        requests.onCompleted();
        return count * 1e9 / (System.nanoTime() - start);
    }

    /** Returns the median in microseconds. */
    private static double roundTrip(Channel channel, long nanos) {
        LongStream.Builder times = LongStream.builder();
        for (long now = System.nanoTime(), end = now + nanos; now - end < 0; ) {
            long start = now;
            ClientCalls.blockingUnaryCall(channel, ByteMethods.UNARY, CallOptions.DEFAULT, SMALL);
            now = System.nanoTime();
            times.add(now - start);
        }
        long[] sorted = times.build().sorted().toArray();
        return sorted[sorted.length / 2] / 1e3;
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
