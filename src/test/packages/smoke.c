/* smoke SHIM rdma-core|stubs: loads a shim, and has it post to and poll a device that this program plays. */
#include "shim.h"

#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { ID = 77, LENGTH = 4096, KEY = 0x1234, ADDRESS = 0x7000, REMOTE_KEY = 0x5678, REMOTE_ADDRESS = 0x9000 };

static int posts;

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *request, struct ibv_send_wr **refused) {
    (void)qp, (void)refused;
    assert(request->wr_id == ID && request->opcode == IBV_WR_RDMA_WRITE && request->send_flags == IBV_SEND_SIGNALED);
    assert(request->wr.rdma.remote_addr == REMOTE_ADDRESS && request->wr.rdma.rkey == REMOTE_KEY && !request->next);
    assert(request->num_sge == 1 && request->sg_list->addr == ADDRESS && request->sg_list->length == LENGTH);
    posts++;
    return 0;
}

static int poll_cq(struct ibv_cq *cq, int most, struct ibv_wc *out) {
    (void)cq, (void)most;
    *out = (struct ibv_wc){.wr_id = ID, .status = IBV_WC_SUCCESS, .byte_len = LENGTH};
    return posts;
}

static uint64_t pair(uint32_t first, uint32_t second) {
    return first | (uint64_t)second << 32;
}

int main(int count, char **arguments) {
    assert(count == 3);
    void *shim = dlopen(arguments[1], RTLD_NOW);
    if (!shim) {
        puts(dlerror());
        return 1;
    }
    int (*version)(void) = dlsym(shim, "jl_version");
    int (*post)(struct ibv_qp *, void *, int, void *, int) = dlsym(shim, "jl_post");
    int (*poll)(struct ibv_cq *, void *) = dlsym(shim, "jl_poll");
    int (*probe_port)(const char *, int) = dlsym(shim, "jl_probe_port");
    assert(version() == JL_VERSION);

    struct ibv_context context = {.ops = {.post_send = post_send, .poll_cq = poll_cq}};
    /* The records are written as Java writes them, by offset. */
    uint64_t signalled_write = pair(1, 1), completion[2];
    uint64_t send[24] = {ID, signalled_write, REMOTE_ADDRESS, pair(REMOTE_KEY, 1), [8] = ADDRESS, pair(LENGTH, KEY)};
    assert(post(&(struct ibv_qp){.context = &context}, NULL, 0, send, 1) == 1);
    assert(poll(&(struct ibv_cq){.context = &context}, completion) == 1);
    assert(completion[0] == ID && completion[1] == pair(IBV_WC_SUCCESS, LENGTH));

    if (!strcmp(arguments[2], "rdma-core"))
        assert(probe_port("absent", 1) < 0);
    puts("passed");
}
