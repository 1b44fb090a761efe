package io.jlnet.internal.rpc.transport;

import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One outgoing RPC message, as a PUT that wants no ACK. Reusable after its release. */
public final class OutgoingMessage {
    public static final ByteBuffer NO_BODY = ByteBuffer.allocate(0).asReadOnlyBuffer();

    private static final int FIRST_SIZE = 256;

    public final Transfer transfer;
    private final Buffers buffers;
    private ByteBuffer bytes;
    private Buffer buffer;

    public OutgoingMessage(Node node) {
        transfer = node.newTransfer().acknowledged(false);
        buffers = node.buffers();
        bytes = ByteBuffer.allocate(FIRST_SIZE).order(ByteOrder.LITTLE_ENDIAN);
        buffer = buffers.wrap(bytes);
    }

    /** Copies a message in, and returns the transfer for the caller to address and start. */
    public Transfer fill(RpcHeader header, ByteBuffer body) {
        int headerSize = RpcHeader.SIZE + header.fields.size() + header.metadata.size();
        int length = headerSize + body.remaining();
        if (length > bytes.capacity()) {
            bytes = ByteBuffer.allocate(Math.min(2 * length, headerSize + RpcHeader.MAX_BODY))
                    .order(ByteOrder.LITTLE_ENDIAN);
            buffer = buffers.wrap(bytes);
        }
        header.encode(bytes);
        bytes.put(headerSize, body, body.position(), body.remaining());
        return transfer.buffer(buffer, 0, length);
    }
}
