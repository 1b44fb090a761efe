/* Queue pairs and completion queues: the data path. */
#include "null.h"

#include <string.h>

/* The positions in an array of size entries that are in use. */
struct ring {
    unsigned size, first, count;
};

struct completion_queue {
    struct ibv_cq cq;
    struct ring ring;
    int overrun;
    struct completion {
        uint64_t id;
        uint32_t status, length;
    } entries[];
};

struct queue_pair {
    struct ibv_qp qp;
    struct queue_pair *_Atomic peer;
    long pinned;
    struct ring ring;
    struct receive {
        uint64_t id;
        struct ibv_sge piece;
    } receives[];
};

static atomic_long joined;

long null_connections_made(void) {
    return joined;
}

static unsigned push(struct ring *ring) {
    unsigned index = ring->first + ring->count++;
    return index < ring->size ? index : index - ring->size;
}

static unsigned pop(struct ring *ring) {
    unsigned index = ring->first;
    ring->first = index + 1 < ring->size ? index + 1 : 0;
    ring->count--;
    return index;
}

static void complete(struct ibv_cq *cq, uint64_t id, enum ibv_wc_status status, uint32_t length) {
    struct completion_queue *queue = (struct completion_queue *)cq;
    if (queue->ring.count == queue->ring.size)
        queue->overrun = 1;
    else
        queue->entries[push(&queue->ring)] = (struct completion){id, status, length};
}

static enum ibv_wc_status deliver(struct queue_pair *peer, struct ibv_send_wr *request) {
    if (peer->ring.count == 0)
        return IBV_WC_RNR_RETRY_EXC_ERR;
    struct receive *receive = &peer->receives[pop(&peer->ring)];
    struct ibv_sge *message = request->sg_list;
    if (request->num_sge != 1 || message->length > receive->piece.length)
        return IBV_WC_REM_INV_REQ_ERR;
    memcpy((void *)receive->piece.addr, (void *)message->addr, message->length);
    complete(peer->qp.recv_cq, receive->id, IBV_WC_SUCCESS, message->length);
    return IBV_WC_SUCCESS;
}

int null_post_send(struct ibv_qp *qp, struct ibv_send_wr *request, struct ibv_send_wr **refused) {
    (void)refused;
    struct queue_pair *peer = ((struct queue_pair *)qp)->peer;
    for (; request; request = request->next) {
        enum ibv_wc_status status = peer ? IBV_WC_SUCCESS : IBV_WC_WR_FLUSH_ERR;
        if (peer && request->opcode == IBV_WR_SEND)
            status = deliver(peer, request);
        if (status != IBV_WC_SUCCESS || request->send_flags & IBV_SEND_SIGNALED)
            complete(qp->send_cq, request->wr_id, status, 0);
    }
    return 0;
}

int null_post_recv(struct ibv_qp *qp, struct ibv_recv_wr *request, struct ibv_recv_wr **refused) {
    struct queue_pair *pair = (struct queue_pair *)qp;
    for (; request; request = request->next) {
        if (pair->ring.count == pair->ring.size) {
            *refused = request;
            return ENOMEM;
        }
        pair->receives[push(&pair->ring)] = (struct receive){request->wr_id, *request->sg_list};
    }
    return 0;
}

int null_poll_cq(struct ibv_cq *cq, int most, struct ibv_wc *out) {
    struct completion_queue *queue = (struct completion_queue *)cq;
    int count = 0;
    for (; count < most && queue->ring.count > 0; count++) {
        struct completion *entry = &queue->entries[pop(&queue->ring)];
        out[count].wr_id = entry->id;
        out[count].status = entry->status;
        out[count].byte_len = entry->length;
    }
    return queue->overrun ? -1 : count;
}

int null_req_notify_cq(struct ibv_cq *cq, int solicited_only) {
    (void)cq, (void)solicited_only;
    return 0;
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int size, void *user, struct ibv_comp_channel *channel,
                             int vector) {
    null_last_vector = vector;
    struct completion_queue *queue = calloc(1, sizeof *queue + size * sizeof *queue->entries);
    if (!queue)
        return NULL;
    queue->cq = (struct ibv_cq){.context = context, .channel = channel, .cq_context = user, .cqe = size};
    queue->ring.size = size;
    null_pinned += (long)size * COMPLETION_ENTRY_BYTES;
    return &queue->cq;
}

int ibv_destroy_cq(struct ibv_cq *cq) {
    null_pinned -= (long)cq->cqe * COMPLETION_ENTRY_BYTES;
    free(cq);
    return 0;
}

struct ibv_qp *null_create_qp(struct ibv_qp_init_attr *attributes) {
    static atomic_uint last_number;
    struct ibv_qp_cap *capacity = &attributes->cap;
    struct queue_pair *pair = calloc(1, sizeof *pair + capacity->max_recv_wr * sizeof *pair->receives);
    if (!pair)
        return NULL;
    pair->qp = (struct ibv_qp){.context = &null_context,
                               .send_cq = attributes->send_cq,
                               .recv_cq = attributes->recv_cq,
                               .qp_num = ++last_number};
    pair->ring.size = capacity->max_recv_wr;
    pair->pinned = (long)(capacity->max_send_wr + capacity->max_recv_wr) * WORK_ENTRY_BYTES;
    null_pinned += pair->pinned;
    return &pair->qp;
}

void null_destroy_qp(struct ibv_qp *qp) {
    null_pinned -= ((struct queue_pair *)qp)->pinned;
    free(qp);
}

void null_join(struct ibv_qp *one, struct ibv_qp *other) {
    ((struct queue_pair *)one)->peer = (struct queue_pair *)other;
    ((struct queue_pair *)other)->peer = (struct queue_pair *)one;
    joined++;
}

/* The shim modifies a queue pair only to shut it down. */
int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attributes, int mask) {
    (void)attributes;
    if (mask & IBV_QP_DEST_QPN)
        ((struct queue_pair *)qp)->peer = (struct queue_pair *)qp;
    if (mask & (IBV_QP_DEST_QPN | IBV_QP_SQ_PSN))
        return 0;
    struct queue_pair *peer = atomic_exchange(&((struct queue_pair *)qp)->peer, NULL);
    if (peer)
        peer->peer = NULL;
    return 0;
}
