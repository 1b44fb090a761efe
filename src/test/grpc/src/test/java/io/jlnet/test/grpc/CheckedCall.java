package io.jlnet.test.grpc;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** One streaming call in which the server answers each message, and both ends check every byte. */
final class CheckedCall implements StreamObserver<byte[]> {
    /** The last is pulled by GET. Larger ones would add their own time under emulation to every stall. */
    private static final int[] SIZES = {100, 2000, 40_000};

    private static final int UNDER_WAY = 4;
    private static final int WARM_UP_REPLIES = 60;
    private static final byte[] NOISE = new byte[1 << 19];

    static {
        new Random(5).nextBytes(NOISE);
    }

    /** Fails if the call does, or if a reply is wrong or missing. */
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    private final StreamObserver<byte[]> requests;
    private long sent;
    private long replies;
    private long lastReply;
    private long longestStall;
    private boolean finishing;

    CheckedCall(Channel channel) {
        requests = ClientCalls.asyncBidiStreamingCall(channel.newCall(ByteMethods.STREAM, CallOptions.DEFAULT), this);
    }

    static ServerServiceDefinition service() {
        return ServerServiceDefinition.builder(ByteMethods.SERVICE)
                .addMethod(ByteMethods.STREAM, ServerCalls.asyncBidiStreamingCall(Answerer::new))
                .build();
    }

    /** Requests have the even numbers, and replies the odd. */
    private static byte[] message(long number) {
        int start = (int) (number * 13 % 300_000);
        return Arrays.copyOfRange(NOISE, start, start + SIZES[(int) (number % SIZES.length)]);
    }

    private static void check(byte[] message, long number) {
        if (!Arrays.equals(message, message(number))) {
            throw Status.DATA_LOSS
                    .withDescription("message " + number + " is wrong")
                    .asRuntimeException();
        }
    }

    synchronized void start() {
        while (sent < UNDER_WAY) {
            requests.onNext(message(2 * sent++));
        }
    }

    synchronized void finish() {
        finishing = true;
        requests.onCompleted();
    }

    /** Returns the replies since the warm-up, and the longest time in ms in which none came. */
    synchronized String progress() {
        return Math.max(0, replies - WARM_UP_REPLIES) + ";" + longestStall / 1_000_000;
    }

    @Override
    public synchronized void onNext(byte[] reply) {
        check(reply, 2 * replies++ + 1);
        long now = System.nanoTime();
        longestStall = replies > WARM_UP_REPLIES ? Math.max(longestStall, now - lastReply) : 0;
        lastReply = now;
        if (!finishing) {
            requests.onNext(message(2 * sent++));
        }
    }

    @Override
    public void onError(Throwable failure) {
        ended.completeExceptionally(failure);
    }

    @Override
    public synchronized void onCompleted() {
        if (finishing && replies == sent) {
            ended.complete(null);
        } else {
            onError(new IllegalStateException("the call ended after " + replies + " of " + sent + " replies"));
        }
    }

    private static final class Answerer implements StreamObserver<byte[]> {
        private final StreamObserver<byte[]> replies;
        private long number;

        Answerer(StreamObserver<byte[]> replies) {
            this.replies = replies;
        }

        @Override
        public void onNext(byte[] request) {
            check(request, number++);
            replies.onNext(message(number++));
        }

        @Override
        public void onError(Throwable failure) {
            System.out.println("the call failed: " + failure);
        }

        @Override
        public void onCompleted() {
            replies.onCompleted();
        }
    }
}
