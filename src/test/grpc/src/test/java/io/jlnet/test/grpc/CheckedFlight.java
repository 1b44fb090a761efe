package io.jlnet.test.grpc;

import io.grpc.BindableService;
import io.grpc.ManagedChannel;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.apache.arrow.flight.AsyncPutListener;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.NoOpFlightProducer;
import org.apache.arrow.flight.OutboundStreamListener;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.auth.ServerAuthHandler;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** An Arrow Flight service and its client, which move a column each way and check every value. */
final class CheckedFlight extends NoOpFlightProducer {
    private static final int ROWS_PER_MIB = (1 << 20) / Long.BYTES;
    private static final Schema SCHEMA = new Schema(List.of(Field.notNullable("n", Types.MinorType.BIGINT.getType())));

    private final BufferAllocator allocator;
    private final int mib;

    CheckedFlight(BufferAllocator allocator, int mib) {
        this.allocator = allocator;
        this.mib = mib;
    }

    @SuppressWarnings("deprecation") // The only public way to put Flight on a server of our own.
    BindableService service(ExecutorService executor) {
        return FlightGrpcUtils.createFlightService(allocator, this, ServerAuthHandler.NO_OP, executor);
    }

    /** Makes a DoGet and a DoPut, and leaves the channel open. */
    @SuppressWarnings("try") // Flight's close methods declare InterruptedException.
    void getAndPut(ManagedChannel channel) throws Exception {
        try (FlightClient client = FlightGrpcUtils.createFlightClientWithSharedChannel(allocator, channel);
                VectorSchemaRoot root = VectorSchemaRoot.create(SCHEMA, allocator)) {
            try (FlightStream stream = client.getStream(new Ticket(new byte[0]))) {
                check(stream);
            }
            var put = client.startPut(FlightDescriptor.path("column"), root, new AsyncPutListener());
            send(root, put);
            put.getResult();
        }
    }

    @Override
    public void getStream(CallContext context, Ticket ticket, ServerStreamListener listener) {
        try (VectorSchemaRoot root = VectorSchemaRoot.create(SCHEMA, allocator)) {
            listener.start(root);
            send(root, listener);
        }
    }

    @Override
    public Runnable acceptPut(CallContext context, FlightStream stream, StreamListener<PutResult> answer) {
        return () -> {
            check(stream);
            answer.onCompleted();
        };
    }

    private void send(VectorSchemaRoot root, OutboundStreamListener out) {
        BigIntVector column = (BigIntVector) root.getVector(0);
        for (long batch = 0; batch < mib; batch++) {
            column.allocateNew(ROWS_PER_MIB);
            for (int row = 0; row < ROWS_PER_MIB; row++) {
                column.set(row, valueOf(batch * ROWS_PER_MIB + row));
            }
            root.setRowCount(ROWS_PER_MIB);
            out.putNext();
        }
        out.completed();
    }

    private void check(FlightStream stream) {
        long rows = 0;
        while (stream.next()) {
            BigIntVector column = (BigIntVector) stream.getRoot().getVector(0);
            for (int row = 0; row < column.getValueCount(); row++, rows++) {
                if (column.get(row) != valueOf(rows)) {
                    throw CallStatus.INTERNAL
                            .withDescription("row " + rows + " is wrong")
                            .toRuntimeException();
                }
            }
        }
        if (rows != (long) mib * ROWS_PER_MIB) {
            throw CallStatus.INTERNAL.withDescription(rows + " rows came").toRuntimeException();
        }
    }

    private static long valueOf(long row) {
        return (row + 1) * 0x9E3779B97F4A7C15L;
    }
}
