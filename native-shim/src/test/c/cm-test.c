#include "check.h"
#include "cm.c"

#define ADDRESS 0xc0000201
#define PORT 987

static struct rdma_event_channel *channel;
static int64_t *event;
static uint8_t *sent, *received;

static struct rdma_cm_id *bound_id(int port) {
    int64_t *out = results(1);
    CHECK(jl_create_id(channel, out) == 0);
    CHECK(jl_bind(POINTER(out[0]), ADDRESS, port) == 0);
    return POINTER(out[0]);
}

static struct rdma_cm_id *expect(int type, int length) {
    memset(received, 0, UINT8_MAX);
    CHECK(jl_next_cm_event(channel, event, received) == 0);
    CHECK(event[0] == type && event[3] == 0 && event[4] == length && !memcmp(received, sent, length));
    return POINTER(event[1]);
}

static void add_queue_pair(struct rdma_cm_id *id) {
    int64_t *io = memcpy(results(6), (int64_t[]){16, 8, 2, 64}, 4 * sizeof *io);
    fail_next("rdma_create_qp", 0);
    errno = EAGAIN;
    CHECK(jl_create_queue_pair(id, NULL, NULL, io) == -EIO);
    CHECK(jl_create_queue_pair(id, NULL, NULL, io) == 0);
    CHECK(io[0] == 16 && io[1] == 8 && io[2] == 2 && io[3] == 64);
    CHECK(POINTER(io[4]) == id->qp && io[5] == id->qp->qp_num);
}

static void connects_with_private_data_of(int length, struct rdma_cm_id *listener) {
    struct rdma_cm_id *dialler = bound_id(0);
    CHECK(jl_resolve_address(dialler, ADDRESS, PORT, 100) == 0);
    CHECK(expect(RDMA_CM_EVENT_ADDR_RESOLVED, 0) == dialler && event[2] == 0);
    add_queue_pair(dialler);
    CHECK(jl_handshake(dialler, 0, sent, length, 5, 6) == 0);
    struct rdma_cm_id *request = expect(RDMA_CM_EVENT_CONNECT_REQUEST, length);
    CHECK(POINTER(event[2]) == listener);
    add_queue_pair(request);
    fail_next("rdma_accept", ECONNRESET);
    CHECK(jl_handshake(request, 1, sent, length, 5, 6) == -ECONNRESET);
    CHECK(jl_handshake(request, 1, sent, length, 5, 6) == 0);
    fail_next("rdma_get_cm_event", EINTR);
    CHECK(expect(RDMA_CM_EVENT_ESTABLISHED, 0) == request);
    CHECK(expect(RDMA_CM_EVENT_ESTABLISHED, length) == dialler);
    CHECK(rdma_reject(request, sent, length) == 0);
    CHECK(expect(RDMA_CM_EVENT_REJECTED, length) == dialler);
    CHECK(jl_next_cm_event(channel, event, received) == -EAGAIN);

    jl_disconnect(dialler, 1);
    jl_disconnect(request, 0);
    rdma_destroy_qp(dialler);
    rdma_destroy_qp(request);
    jl_disconnect(dialler, 1);
}

static void connects_to_itself(struct rdma_cm_id *id) {
    add_queue_pair(id);
    fail_next("ibv_query_port", EIO);
    CHECK(jl_connect_to_itself(id) == -EIO);
    CHECK(jl_connect_to_itself(id) == 0);
    id->route.addr.addr.ibaddr.sgid.raw[0] = 1;
    CHECK(jl_connect_to_itself(id) == -EADDRNOTAVAIL);
    rdma_destroy_qp(id);
}

static void describes(struct rdma_cm_id *id) {
    int64_t *out = results(5);
    id->route.addr.dst_sin.sin_addr.s_addr = htonl(ADDRESS + 1);
    jl_describe_id(id, out);
    CHECK(out[4] == ADDRESS + 1);
    CHECK(POINTER(out[0]) == &null_context && out[1] == ADDRESS && out[2] == 0 && out[3] == -1);
    CHECK(id->route.addr.src_sin.sin_port == htons(PORT));
    struct ibv_sa_path_rec path = {.mtu = IBV_MTU_1024};
    jl_describe_id(&(struct rdma_cm_id){.route = {.num_paths = 1, .path_rec = &path}}, out);
    CHECK(out[0] == 0 && out[3] == IBV_MTU_1024);
}

static void reports_failures(struct rdma_cm_id *id) {
    errno = EINVAL;
    CHECK(status_of(&(struct rdma_cm_event){.status = -1}) == -EINVAL);
    CHECK(status_of(&(struct rdma_cm_event){.status = -ETIMEDOUT}) == -ETIMEDOUT);
    fail_next("rdma_create_event_channel", ENODEV);
    CHECK(jl_create_event_channel(shared_waiter, results(1)) == -ENODEV);
    CHECK(jl_create_event_channel(&broken_waiter, results(1)) == -EBADF);
    fail_next("rdma_create_id", ENOMEM);
    CHECK(jl_create_id(channel, results(1)) == -ENOMEM);
    fail_next("rdma_bind_addr", EADDRINUSE);
    CHECK(jl_bind(id, ADDRESS, PORT) == -EADDRINUSE);
    fail_next("rdma_resolve_addr", ENETUNREACH);
    CHECK(jl_resolve_address(id, ADDRESS, PORT, 100) == -ENETUNREACH);
    CHECK(jl_handshake(id, 0, sent, 1, 5, 6) == -EHOSTUNREACH);
    CHECK(jl_handshake(id, 0, sent, UINT8_MAX + 1, 5, 6) == -EINVAL);
}

void test_cm(void) {
    event = results(5);
    sent = exactly(UINT8_MAX);
    received = exactly(UINT8_MAX);
    for (int i = 0; i < UINT8_MAX; i++)
        sent[i] = i + 1;
    CHECK(jl_create_event_channel(shared_waiter, event) == 0);
    channel = POINTER(event[0]);
    CHECK(is_watched(channel->fd));
    struct rdma_cm_id *listener = bound_id(PORT);
    rdma_listen(listener, 1);

    describes(listener);
    connects_with_private_data_of(0, listener);
    connects_with_private_data_of(56, listener);
    connects_with_private_data_of(UINT8_MAX, listener);
    connects_to_itself(bound_id(0));
    reports_failures(bound_id(0));
    rdma_destroy_event_channel(channel);
}
