/* The connection manager. */
#include "shim.h"

#include <arpa/inet.h>
#include <string.h>

_Static_assert(RDMA_OPTION_ID == 0 && RDMA_OPTION_ID_TOS == 0 && RDMA_OPTION_ID_REUSEADDR == 1 &&
                   IBV_EVENT_COMM_EST == 4,
               "Java knows these by number");
_Static_assert(RDMA_CM_EVENT_ADDR_RESOLVED == 0 && RDMA_CM_EVENT_CONNECT_REQUEST == 4 &&
                   RDMA_CM_EVENT_CONNECT_ERROR == 6 && RDMA_CM_EVENT_ESTABLISHED == 9 &&
                   RDMA_CM_EVENT_DEVICE_REMOVAL == 11 && RDMA_CM_EVENT_ADDR_CHANGE == 14,
               "Java knows the events by number");

static struct sockaddr_in ipv4(uint32_t address, int port) {
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(address)}};
}

EXPORT int jl_create_event_channel(struct waiter *waiter, int64_t *out) {
    errno = 0;
    struct rdma_event_channel *channel = rdma_create_event_channel();
    if (!channel)
        return failure();
    int error = watch(waiter, channel->fd);
    if (error)
        rdma_destroy_event_channel(channel);
    else
        out[0] = (intptr_t)channel;
    return error;
}

EXPORT int jl_create_id(struct rdma_event_channel *channel, int64_t *out) {
    struct rdma_cm_id *id;
    if (rdma_create_id(channel, &id, NULL, RDMA_PS_TCP))
        return failure();
    out[0] = (intptr_t)id;
    return 0;
}

EXPORT int jl_bind(struct rdma_cm_id *id, uint32_t address, int port) {
    struct sockaddr_in local = ipv4(address, port);
    return rdma_bind_addr(id, (struct sockaddr *)&local) ? failure() : 0;
}

EXPORT int jl_resolve_address(struct rdma_cm_id *id, uint32_t address, int port, int timeout_millis) {
    struct sockaddr_in peer = ipv4(address, port);
    return rdma_resolve_addr(id, NULL, (struct sockaddr *)&peer, timeout_millis) ? failure() : 0;
}

/* Gives the device context (or 0), the address, the queue pair (or 0), the MTU code (or -1) and the peer's address. */
EXPORT void jl_describe_id(struct rdma_cm_id *id, int64_t *out) {
    out[0] = (intptr_t)id->verbs;
    out[1] = ntohl(id->route.addr.src_sin.sin_addr.s_addr);
    out[2] = (intptr_t)id->qp;
    out[3] = id->route.num_paths > 0 && id->route.path_rec ? id->route.path_rec->mtu : -1;
    out[4] = ntohl(id->route.addr.dst_sin.sin_addr.s_addr);
}

EXPORT int jl_handshake(struct rdma_cm_id *id, int accept, const void *data, int length, int retries, int rnr_retries) {
    if (length > UINT8_MAX)
        return -EINVAL;
    struct rdma_conn_param parameters = {
        .private_data = data,
        .private_data_len = length,
        .flow_control = 1,
        .retry_count = retries,
        .rnr_retry_count = rnr_retries,
    };
    return (accept ? rdma_accept(id, &parameters) : rdma_connect(id, &parameters)) ? failure() : 0;
}

EXPORT void jl_disconnect(struct rdma_cm_id *id, int tell_peer) {
    struct ibv_qp_attr attributes = {.qp_state = IBV_QPS_ERR};
    if (id->verbs && tell_peer)
        rdma_disconnect(id);
    if (id->qp)
        ibv_modify_qp(id->qp, &attributes, IBV_QP_STATE);
}

/* Where librdmacm has itself failed at an event's step, the status is its -1 and not an errno. */
static int status_of(struct rdma_cm_event *event) {
    return event->status == -1 && errno > 0 ? -errno : event->status;
}

/* Gives the type, id, listener, status and length of the private data, of which there are at most 255 bytes. */
EXPORT int jl_next_cm_event(struct rdma_event_channel *channel, int64_t *out, void *data) {
    struct rdma_cm_event *event;
    errno = 0;
    while (rdma_get_cm_event(channel, &event))
        if (errno != EINTR)
            return failure();
    struct rdma_conn_param *parameters = &event->param.conn;
    out[0] = event->event;
    out[1] = (intptr_t)event->id;
    out[2] = event->event == RDMA_CM_EVENT_CONNECT_REQUEST ? (intptr_t)event->listen_id : 0;
    out[3] = status_of(event);
    out[4] = parameters->private_data ? parameters->private_data_len : 0;
    if (out[4])
        memcpy(data, parameters->private_data, out[4]);
    rdma_ack_cm_event(event);
    return 0;
}

/* Takes the four capacities wanted; gives those granted, then the queue pair and its number. */
EXPORT int jl_create_queue_pair(struct rdma_cm_id *id, struct ibv_pd *pd, struct ibv_cq *cq, int64_t *io) {
    struct ibv_qp_init_attr attributes = {
        .send_cq = cq,
        .recv_cq = cq,
        .qp_type = IBV_QPT_RC,
        .cap = {.max_send_wr = io[0],
                .max_recv_wr = io[1],
                .max_send_sge = io[2],
                .max_recv_sge = 1,
                .max_inline_data = io[3]},
    };
    errno = 0;
    if (rdma_create_qp(id, pd, &attributes))
        return pin_failure();
    io[0] = attributes.cap.max_send_wr;
    io[1] = attributes.cap.max_recv_wr;
    io[2] = attributes.cap.max_send_sge;
    io[3] = attributes.cap.max_inline_data;
    io[4] = (intptr_t)id->qp;
    io[5] = id->qp->qp_num;
    return 0;
}

static int index_of_gid(struct rdma_cm_id *id, int count) {
    union ibv_gid gid;
    for (int i = 0; i < count; i++)
        if (!ibv_query_gid(id->verbs, id->port_num, i, &gid) &&
            !memcmp(&gid, &id->route.addr.addr.ibaddr.sgid, sizeof gid))
            return i;
    return -1;
}

/* Makes the new queue pair of a bound id ready to send, as its own peer and without the connection manager. */
EXPORT int jl_connect_to_itself(struct rdma_cm_id *id) {
    struct ibv_port_attr port;
    int error = ibv_query_port(id->verbs, id->port_num, &port);
    if (error)
        return error > 0 ? -error : failure();
    int gid_index = index_of_gid(id, port.gid_tbl_len);
    if (gid_index < 0)
        return -EADDRNOTAVAIL;
    struct ibv_qp_attr attributes = {
        .qp_state = IBV_QPS_RTR,
        .path_mtu = IBV_MTU_256,
        .dest_qp_num = id->qp->qp_num,
        .ah_attr = {.is_global = 1,
                    .grh = {.dgid = id->route.addr.addr.ibaddr.sgid, .sgid_index = gid_index, .hop_limit = 1},
                    .dlid = port.lid,
                    .port_num = id->port_num},
    };
    error = ibv_modify_qp(id->qp, &attributes,
                          IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
                              IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER);
    attributes.qp_state = IBV_QPS_RTS;
    if (!error)
        error = ibv_modify_qp(id->qp, &attributes,
                              IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN |
                                  IBV_QP_MAX_QP_RD_ATOMIC);
    return error > 0 ? -error : error ? failure() : 0;
}
