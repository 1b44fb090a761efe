package io.jlnet.o2ib.internal.jnr.bound;

import java.nio.ByteBuffer;
import jnr.ffi.annotations.IgnoreError;
import jnr.ffi.annotations.In;

/** The functions of native-shim, whose sources say what each array holds. Errors come as results, not in errno. */
@IgnoreError
public interface Shim {
    int VERSION = 7;

    /** ENOMEDIUM, from {@link #jl_probe_port}: no provider takes the device. */
    int UNLISTED = 123;

    int jl_version();

    String jl_describe_errno(int errno);

    long jl_address(ByteBuffer direct);

    int jl_create_waiter(long[] out);

    void jl_destroy_waiter(long waiter);

    void jl_await(long waiter, long timeoutNanos);

    void jl_wake(long waiter);

    int jl_create_event_channel(long waiter, long[] out);

    int jl_create_id(long channel, long[] out);

    int jl_bind(long id, int address, int port);

    int jl_resolve_address(long id, int address, int port, int timeoutMillis);

    void jl_describe_id(long id, long[] out);

    int jl_handshake(long id, int accept, @In byte[] data, int length, int retries, int rnrRetries);

    void jl_disconnect(long id, int tellPeer);

    int jl_next_cm_event(long channel, long[] out, byte[] data);

    int jl_create_queue_pair(long id, long domain, long completionQueue, long[] inOut);

    int jl_connect_to_itself(long id);

    String jl_device_name(long context);

    int jl_probe_port(String device, int port);

    int jl_query_device(long id, long[] out);

    int jl_watch_device(long waiter, long context);

    void jl_describe_device(long context, long[] out);

    void jl_let_go_of_device(int commands, int events);

    void jl_unwatch_device(long waiter, long context);

    int jl_next_device_event(long context, long[] out);

    int jl_allocate_domain(long context, long[] out);

    int jl_register(long domain, long address, long length, int access, int relaxed, long[] out);

    int jl_move_to_node(long address, long length, int node);

    int jl_use_huge_pages(long address, long length);

    int jl_allocate_window(long domain, long[] out);

    int jl_deallocate_window(long window);

    int jl_create_channel(long waiter, long context, long[] out);

    int jl_destroy_channel(long waiter, long channel);

    int jl_create_completion_queue(long context, long channel, int entries, int vector, long[] out);

    int jl_post(long queuePair, long receives, int receiveCount, long sends, int sendCount);

    int jl_poll(long completionQueue, long records);

    int jl_request_notification(long completionQueue);

    void jl_take_notifications(long waiter, long channel, int most);
}
