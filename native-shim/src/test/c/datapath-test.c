#include "check.h"
#include "datapath.c"

#define MESSAGE 32

/* A provider that keeps what it is given, and refuses the request at an index in one of the usual ways. */
static struct ibv_send_wr seen[BATCH];
static int seen_count, refused_index = -1, refusal;

static int keep_sends(struct ibv_qp *qp, struct ibv_send_wr *request, struct ibv_send_wr **refused) {
    (void)qp;
    for (seen_count = 0; request && seen_count != refused_index; request = request->next)
        seen[seen_count++] = *request;
    *refused = request;
    errno = ENOMEM;
    return request ? refusal : 0;
}

static int refuse_notification(struct ibv_cq *cq, int solicited_only) {
    (void)cq, (void)solicited_only;
    errno = ENOMEM;
    return refusal;
}

static struct ibv_context keeper = {.ops = {.post_send = keep_sends, .req_notify_cq = refuse_notification}};
static struct ibv_qp kept = {.context = &keeper};

static struct send_record *sends_of(int count) {
    struct send_record *records = exactly(count * sizeof *records);
    uint8_t *memory = exactly(count * MESSAGE);
    for (int i = 0; i < count; i++)
        records[i] =
            (struct send_record){.id = 1000 + i,
                                 .sge_count = 1,
                                 .sges = {{(uintptr_t)memset(memory + i * MESSAGE, i + 1, MESSAGE), MESSAGE, 0}}};
    return records;
}

static struct receive_record *receives_of(int count) {
    struct receive_record *records = exactly(count * sizeof *records);
    uint8_t *memory = exactly(count * MESSAGE);
    for (int i = 0; i < count; i++)
        records[i] = (struct receive_record){i, {(uintptr_t)(memory + i * MESSAGE), MESSAGE, 0}};
    return records;
}

static void moves_a_batch_of(int count, struct ibv_qp *qp) {
    struct receive_record *receives = receives_of(count);
    struct send_record *sends = sends_of(count);
    struct completion_record *done = exactly(BATCH * sizeof *done);
    sends[count - 1].flags = FLAG_SIGNALLED;
    CHECK(jl_post(qp, receives, count, sends, count) == 2 * count);

    int first = jl_poll(qp->recv_cq, done);
    CHECK(first == (count < BATCH ? count + 1 : BATCH));
    for (int i = 0; i < count; i++)
        CHECK(done[i].id == (unsigned)i && done[i].status == IBV_WC_SUCCESS && done[i].length == MESSAGE &&
              ((uint8_t *)receives[i].sge.addr)[MESSAGE - 1] == i + 1);
    int last = count < BATCH ? count : jl_poll(qp->recv_cq, done) - 1;
    CHECK(done[last].id == sends[count - 1].id);
    CHECK(jl_poll(qp->recv_cq, done) == 0);
}

static void posts_no_send_after_a_refused_receive(struct ibv_qp *qp) {
    struct completion_record *done = exactly(BATCH * sizeof *done);
    CHECK(jl_post(qp, receives_of(3), 3, NULL, 0) == 3);
    CHECK(jl_post(qp, receives_of(BATCH), BATCH, sends_of(1), 1) == ((BATCH - 3) | ENOMEM << 16));
    CHECK(jl_poll(qp->recv_cq, done) == 0);

    ibv_modify_qp(qp, NULL, 0);
    CHECK(jl_post(qp, NULL, 0, sends_of(1), 1) == 1);
    CHECK(jl_poll(qp->send_cq, done) == 1 && done[0].status == IBV_WC_WR_FLUSH_ERR && done[0].length == 0);
    for (int i = 0; i < 3; i++)
        CHECK(jl_post(qp, NULL, 0, sends_of(BATCH), BATCH) == BATCH);
    CHECK(jl_poll(qp->send_cq, done) < 0);
}

static void fills_every_kind_of_request(void) {
    struct ibv_mw window = {0};
    struct ibv_mr region;
    struct send_record *sends = sends_of(4);
    sends[0].flags = FLAG_INLINE;
    sends[1] = (struct send_record){.operation = OP_WRITE, .address = UINT64_MAX, .key = 7, .sge_count = MAX_SGES};
    sends[2] = (struct send_record){
        .operation = OP_BIND, .address = 9, .key = 8, .window = &window, .region = &region, .bind_length = 1L << 32};
    sends[3] = (struct send_record){.operation = OP_INVALIDATE, .flags = FLAG_SIGNALLED, .key = 8};

    int ways[] = {ENOMEM, -ENOMEM, -1};
    for (refused_index = 0; refused_index < 3; refused_index++) {
        refusal = ways[refused_index];
        CHECK(jl_post(&kept, NULL, 0, sends, 4) == (refused_index | ENOMEM << 16) && window.rkey == 0);
        CHECK(jl_request_notification(&(struct ibv_cq){.context = &keeper}) == ENOMEM);
    }
    refused_index = -1;
    CHECK(jl_post(&kept, NULL, 0, sends, 4) == 4 && seen_count == 4 && window.rkey == 8);
    CHECK(seen[0].opcode == IBV_WR_SEND && seen[0].send_flags == IBV_SEND_INLINE && seen[0].wr_id == 1000);
    CHECK(seen[1].opcode == IBV_WR_RDMA_WRITE && seen[1].num_sge == MAX_SGES && seen[1].sg_list == sends[1].sges);
    CHECK(seen[1].wr.rdma.remote_addr == UINT64_MAX && seen[1].wr.rdma.rkey == 7);
    struct ibv_mw_bind_info *bound = &seen[2].bind_mw.bind_info;
    CHECK(seen[2].opcode == IBV_WR_BIND_MW && seen[2].bind_mw.mw == &window && seen[2].bind_mw.rkey == 8);
    CHECK(bound->mr == &region && bound->addr == 9 && bound->length == 1L << 32);
    CHECK(bound->mw_access_flags == IBV_ACCESS_REMOTE_WRITE);
    CHECK(seen[3].opcode == IBV_WR_LOCAL_INV && seen[3].invalidate_rkey == 8 &&
          seen[3].send_flags == IBV_SEND_SIGNALED);
}

static void refuses_what_is_out_of_bounds(void) {
    int invalid = EINVAL << 16;
    struct send_record *sends = sends_of(BATCH + 1);
    seen_count = 0;
    CHECK(jl_post(&kept, NULL, 0, NULL, 0) == 0);
    CHECK(jl_post(&kept, NULL, 0, sends, BATCH + 1) == invalid);
    CHECK(jl_post(&kept, NULL, 0, sends, -1) == invalid);
    CHECK(jl_post(&kept, receives_of(BATCH + 1), BATCH + 1, sends, 1) == invalid);
    CHECK(jl_post(&kept, NULL, -1, sends, 1) == invalid);
    sends[1].sge_count = MAX_SGES + 1;
    CHECK(jl_post(&kept, NULL, 0, sends, 2) == invalid);
    sends[0].operation = OP_INVALIDATE + 1;
    CHECK(jl_post(&kept, NULL, 0, sends, 1) == invalid);
    CHECK(seen_count == 0);
}

static void takes_notifications(void) {
    struct ibv_comp_channel *channel = ibv_create_comp_channel(&null_context);
    CHECK(watch(shared_waiter, channel->fd) == 0);
    notifications = 3;
    jl_take_notifications(shared_waiter, channel, 2);
    CHECK(notifications == 1 && unacknowledged == 0);
    jl_take_notifications(shared_waiter, channel, 5);
    CHECK(notifications == 0 && unacknowledged == 0 && is_watched(channel->fd));
    fail_next("ibv_get_cq_event", EIO);
    jl_take_notifications(shared_waiter, channel, 1);
    CHECK(!is_watched(channel->fd));
    ibv_destroy_comp_channel(channel);
}

void test_datapath(void) {
    struct ibv_cq *cq = ibv_create_cq(&null_context, 2 * BATCH, NULL, NULL, 0);
    struct ibv_qp *qp =
        null_create_qp(&(struct ibv_qp_init_attr){.send_cq = cq, .recv_cq = cq, .cap = {.max_recv_wr = BATCH}});
    null_join(qp, qp);
    CHECK(jl_request_notification(cq) == 0);
    moves_a_batch_of(1, qp);
    moves_a_batch_of(BATCH - 1, qp);
    moves_a_batch_of(BATCH, qp);
    posts_no_send_after_a_refused_receive(qp);
    null_destroy_qp(qp);
    ibv_destroy_cq(cq);

    fills_every_kind_of_request();
    refuses_what_is_out_of_bounds();
    takes_notifications();
}
