package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.transport.BodyCopy;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.reuse.UseFutures;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;

/** Adapts a call's callbacks to futures. */
final class CallFuture extends UseFutures<ByteBuffer> implements CallListener {
    CallFuture(Node node, Executor executor) {
        super(node.loop().newFuture(), executor);
    }

    @Override
    public void onReply(Call call, ByteBuffer body) {
        // A large reply has memory of its own.
        succeed(body.remaining() > RpcHeader.MAX_BODY ? body : BodyCopy.copyOf(body));
    }

    @Override
    public void onFailure(Call call, LnetException failure) {
        fail(failure);
    }

    @Override
    public void onRelease(Call call) {
        release();
    }
}
