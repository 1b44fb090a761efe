/* Posting and polling: flat records, which Java writes and reads, to and from the verbs structs. */
#include "shim.h"

#include <stddef.h>
#include <string.h>

#define BATCH 64
#define MAX_SGES 8
#define AT(type, field, offset) _Static_assert(offsetof(struct type, field) == (offset), #type "." #field " moved")
#define SIZE(type, size) _Static_assert(sizeof(struct type) == (size), #type " changed size")

enum { OP_SEND, OP_WRITE, OP_BIND, OP_INVALIDATE };
enum { FLAG_SIGNALLED = 1, FLAG_INLINE = 2 };

/* SGEs are passed to the provider in place, without a copy. */
AT(ibv_sge, addr, 0);
AT(ibv_sge, length, 8);
AT(ibv_sge, lkey, 12);
SIZE(ibv_sge, 16);

/* SendBatch */
struct send_record {
    uint64_t id;
    uint32_t operation;
    uint32_t flags;
    uint64_t address;
    uint32_t key;
    uint32_t sge_count;
    struct ibv_mw *window;
    struct ibv_mr *region;
    uint64_t bind_length;
    uint64_t unused;
    struct ibv_sge sges[MAX_SGES];
};
AT(send_record, operation, 8);
AT(send_record, flags, 12);
AT(send_record, address, 16);
AT(send_record, key, 24);
AT(send_record, sge_count, 28);
AT(send_record, window, 32);
AT(send_record, region, 40);
AT(send_record, bind_length, 48);
AT(send_record, sges, 64);
SIZE(send_record, 192);

/* ReceiveBatch */
struct receive_record {
    uint64_t id;
    struct ibv_sge sge;
};
AT(receive_record, sge, 8);
SIZE(receive_record, 24);

/* Completions */
struct completion_record {
    uint64_t id;
    uint32_t status;
    uint32_t length;
};
AT(completion_record, status, 8);
AT(completion_record, length, 12);
SIZE(completion_record, 16);
_Static_assert(IBV_WC_SUCCESS == 0 && IBV_WC_LOC_LEN_ERR == 1 && IBV_WC_LOC_PROT_ERR == 4 && IBV_WC_WR_FLUSH_ERR == 5 &&
                   IBV_WC_MW_BIND_ERR == 6 && IBV_WC_REM_INV_REQ_ERR == 9 && IBV_WC_REM_ACCESS_ERR == 10 &&
                   IBV_WC_RETRY_EXC_ERR == 12 && IBV_WC_RNR_RETRY_EXC_ERR == 13,
               "Java knows these statuses by number");

/* Providers differ in whether they return an errno, its negative, or -1. */
static int provider_errno(int result) {
    return result == -1 ? -failure() : result < 0 ? -result : result;
}

/* A post returns the number accepted in its low 16 bits, and above them the errno that stopped it. */
static int posted(int accepted, int error) {
    return accepted | error << 16;
}

static int fill_send(struct ibv_send_wr *request, struct send_record *record) {
    request->wr_id = record->id;
    request->sg_list = record->sges;
    request->num_sge = record->sge_count;
    request->send_flags =
        (record->flags & FLAG_SIGNALLED ? IBV_SEND_SIGNALED : 0) | (record->flags & FLAG_INLINE ? IBV_SEND_INLINE : 0);
    switch (record->operation) {
    case OP_SEND:
        request->opcode = IBV_WR_SEND;
        break;
    case OP_WRITE:
        request->opcode = IBV_WR_RDMA_WRITE;
        request->wr.rdma.remote_addr = record->address;
        request->wr.rdma.rkey = record->key;
        break;
    case OP_BIND:
        request->opcode = IBV_WR_BIND_MW;
        request->bind_mw.mw = record->window;
        request->bind_mw.rkey = record->key;
        request->bind_mw.bind_info =
            (struct ibv_mw_bind_info){record->region, record->address, record->bind_length, IBV_ACCESS_REMOTE_WRITE};
        break;
    case OP_INVALIDATE:
        request->opcode = IBV_WR_LOCAL_INV;
        request->invalidate_rkey = record->key;
        break;
    default:
        return EINVAL;
    }
    return record->sge_count > MAX_SGES ? EINVAL : 0;
}

static int post_sends(struct ibv_qp *qp, struct send_record *records, int count) {
    struct ibv_send_wr requests[BATCH], *refused = NULL;
    if (count <= 0 || count > BATCH)
        return posted(0, count ? EINVAL : 0);
    /* All at once, since clearing a request by itself costs more than filling it. */
    memset(requests, 0, count * sizeof *requests);
    for (int i = 0; i < count; i++) {
        if (fill_send(&requests[i], &records[i]))
            return posted(0, EINVAL);
        requests[i].next = i + 1 < count ? &requests[i + 1] : NULL;
    }
    int error = provider_errno(ibv_post_send(qp, requests, &refused));
    int accepted = !error ? count : refused ? refused - requests : 0;
    /* The next bind names the window by this field, and ibv_post_send does not update it. */
    for (int i = 0; i < accepted; i++)
        if (records[i].operation == OP_BIND)
            records[i].window->rkey = records[i].key;
    return posted(accepted, error);
}

static int post_receives(struct ibv_qp *qp, struct receive_record *records, int count) {
    struct ibv_recv_wr requests[BATCH], *refused = NULL;
    if (count <= 0 || count > BATCH)
        return posted(0, count ? EINVAL : 0);
    for (int i = 0; i < count; i++)
        requests[i] = (struct ibv_recv_wr){
            .wr_id = records[i].id,
            .next = i + 1 < count ? &requests[i + 1] : NULL,
            .sg_list = &records[i].sge,
            .num_sge = 1,
        };
    int error = provider_errno(ibv_post_recv(qp, requests, &refused));
    return posted(!error ? count : refused ? refused - requests : 0, error);
}

/* Posts no send unless every receive was accepted. The result counts both. */
EXPORT int jl_post(struct ibv_qp *qp, struct receive_record *receives, int receive_count, struct send_record *sends,
                   int send_count) {
    int result = post_receives(qp, receives, receive_count);
    return result == posted(receive_count, 0) ? receive_count + post_sends(qp, sends, send_count) : result;
}

/* Returns the number of records filled, or a negative number. */
EXPORT int jl_poll(struct ibv_cq *cq, struct completion_record *records) {
    struct ibv_wc completions[BATCH];
    int count = ibv_poll_cq(cq, BATCH, completions);
    for (int i = 0; i < count; i++) {
        struct ibv_wc *completion = &completions[i];
        uint32_t length = completion->status == IBV_WC_SUCCESS ? completion->byte_len : 0;
        records[i] = (struct completion_record){completion->wr_id, completion->status, length};
    }
    return count;
}

/* Returns 0 or a positive errno. */
EXPORT int jl_request_notification(struct ibv_cq *cq) {
    return provider_errno(ibv_req_notify_cq(cq, 0));
}

/* Takes at most the given number of notifications, which saves the read that would find none. */
EXPORT void jl_take_notifications(struct waiter *waiter, struct ibv_comp_channel *channel, int most) {
    struct ibv_cq *cq;
    void *context;
    for (; most > 0 && !ibv_get_cq_event(channel, &cq, &context); most--)
        ibv_ack_cq_events(cq, 1);
    /* The descriptor of a removed device is ready for ever. */
    if (most > 0 && errno != EAGAIN && errno != EINTR)
        unwatch(waiter, channel->fd);
}
