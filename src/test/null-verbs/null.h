/*
 * A verbs provider that does next to nothing, so that what runs above it can be timed. It joins queue pairs within one
 * process. A SEND is copied into the peer's next receive; every other request completes at once and moves nothing.
 * One thread makes all the data-path calls. Nothing is flushed, and no completion wakes a sleeper.
 */
#pragma once

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include <rdma/rdma_cma.h>

/* What an mlx5 device would pin for each entry of a queue. */
#define WORK_ENTRY_BYTES 256
#define COMPLETION_ENTRY_BYTES 64

extern struct ibv_context null_context;
extern atomic_long null_pinned;
/* What the latest registration and completion queue asked for. */
extern atomic_int null_last_access, null_last_vector;

int null_post_send(struct ibv_qp *qp, struct ibv_send_wr *request, struct ibv_send_wr **refused);
int null_post_recv(struct ibv_qp *qp, struct ibv_recv_wr *request, struct ibv_recv_wr **refused);
int null_poll_cq(struct ibv_cq *cq, int most, struct ibv_wc *out);
int null_req_notify_cq(struct ibv_cq *cq, int solicited_only);

struct ibv_qp *null_create_qp(struct ibv_qp_init_attr *attributes);
void null_destroy_qp(struct ibv_qp *qp);
void null_join(struct ibv_qp *one, struct ibv_qp *other);
