package io.jlnet.o2ib.internal.jnr.bound;

import jnr.ffi.annotations.In;

/** The calls of librdmacm that need no struct layout. They return -1 and set errno. */
public interface Rdmacm {
    int LEVEL_ID = 0;
    int OPTION_TOS = 0;
    int OPTION_REUSE_ADDRESS = 1;
    int OPTION_ACK_TIMEOUT = 3;
    int EVENT_COMMUNICATION_ESTABLISHED = 4;

    int rdma_set_option(long id, int level, int option, @In byte[] value, long length);

    /** In network byte order. */
    short rdma_get_dst_port(long id);

    int rdma_listen(long id, int backlog);

    int rdma_resolve_route(long id, int timeoutMillis);

    /** The length is a {@code uint8_t}. */
    int rdma_reject(long id, @In byte[] privateData, int length);

    int rdma_notify(long id, int event);

    void rdma_destroy_qp(long id);

    int rdma_destroy_id(long id);

    void rdma_destroy_event_channel(long channel);
}
