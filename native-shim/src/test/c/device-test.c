#include "check.h"
#include "device.c"

#include <sys/eventfd.h>

static void describes_the_device(void) {
    struct rdma_cm_id id = {.verbs = &null_context, .port_num = 2};
    int64_t *out = results(7);
    CHECK(!strcmp(jl_device_name(&null_context), "null0"));
    CHECK(jl_query_device(&id, out) == 0);
    CHECK(out[0] == 2 && out[1] == 1 && out[2] == 1 && out[3] == 32768 && out[4] == 30 && out[5] == 1 << 22);
    fail_next("ibv_query_device", EPERM);
    CHECK(jl_query_device(&id, out) == -EPERM);
    fail_next("ibv_query_port", ENODEV);
    CHECK(jl_query_device(&id, out) == -ENODEV);
}

static void probes_a_port(void) {
    CHECK(jl_probe_port("null0", 1) == -ENOMEDIUM);
    listed_device = exactly(sizeof *listed_device);
    CHECK(jl_probe_port("null0", 1) == 0);
    CHECK(jl_probe_port("other", 1) == -ENOMEDIUM);
    fail_next("ibv_get_device_list", ENOSYS);
    CHECK(jl_probe_port("null0", 1) == -ENOSYS);
    fail_next("ibv_open_device", EACCES);
    CHECK(jl_probe_port("null0", 1) == -EACCES);
    fail_next("ibv_query_port", EINVAL);
    CHECK(jl_probe_port("null0", 9) == -EINVAL);
}

static void expect(struct ibv_async_event event, int kind, int64_t subject) {
    int64_t *out = results(2);
    next_device_event = &event;
    fail_next("ibv_get_async_event", EINTR);
    CHECK(jl_next_device_event(&null_context, out) == 0);
    CHECK(out[0] == kind && out[1] == subject && unacknowledged == 0);
    CHECK(jl_next_device_event(&null_context, out) == -EAGAIN);
}

static void translates_events(void) {
    struct ibv_qp qp = {.qp_num = 0xffffff};
    struct ibv_cq cq;
    expect((struct ibv_async_event){{.qp = &qp}, IBV_EVENT_COMM_EST}, ESTABLISHED, qp.qp_num);
    expect((struct ibv_async_event){{.qp = &qp}, IBV_EVENT_QP_FATAL}, QUEUE_PAIR_ERROR, qp.qp_num);
    expect((struct ibv_async_event){{.qp = &qp}, IBV_EVENT_QP_REQ_ERR}, QUEUE_PAIR_ERROR, qp.qp_num);
    expect((struct ibv_async_event){{.qp = &qp}, IBV_EVENT_QP_ACCESS_ERR}, QUEUE_PAIR_ERROR, qp.qp_num);
    expect((struct ibv_async_event){{.cq = &cq}, IBV_EVENT_CQ_ERR}, COMPLETION_QUEUE_ERROR, (intptr_t)&cq);
    expect((struct ibv_async_event){{.port_num = 2}, IBV_EVENT_PORT_ACTIVE}, PORT_ACTIVE, 2);
    expect((struct ibv_async_event){{.port_num = 1}, IBV_EVENT_PORT_ERR}, PORT_ERROR, 1);
    expect((struct ibv_async_event){{NULL}, IBV_EVENT_DEVICE_FATAL}, DEVICE_FATAL, 0);
    expect((struct ibv_async_event){{NULL}, IBV_EVENT_SM_CHANGE}, IGNORED, 0);
}

static void lets_go_of_a_device(void) {
    struct ibv_context context = {.async_fd = eventfd(0, 0), .cmd_fd = eventfd(0, 0)};
    CHECK(jl_watch_device(shared_waiter, &context) == 0 && is_watched(context.async_fd));
    jl_unwatch_device(shared_waiter, &context);
    CHECK(!is_watched(context.async_fd));
    int64_t *out = results(2);
    jl_describe_device(&context, out);
    jl_let_go_of_device(out[0], out[1]);
    CHECK(eventfd_write(context.async_fd, 1) && eventfd_write(context.cmd_fd, 1));
    CHECK(!close(context.async_fd) && !close(context.cmd_fd));
}

static void registers(struct ibv_pd *pd) {
    void *memory = exactly(16);
    int64_t *out = results(3);
    for (int access = 0; access < 4; access++) {
        CHECK(jl_register(pd, memory, 1L << 33, access, 0, out) == 0);
        struct ibv_mr *region = POINTER(out[0]);
        CHECK(region->addr == memory && region->length == 1L << 33 && out[1] == region->lkey && out[2] == region->rkey);
        ibv_dereg_mr(region);
    }
    CHECK(jl_register(pd, memory, 16, 4, 0, out) == -EINVAL);
    CHECK(jl_register(pd, memory, 16, -1, 0, out) == -EINVAL);
    fail_next("ibv_reg_mr", ENOMEM);
    CHECK(jl_register(pd, memory, 16, 0, 0, out) == -ENOMEM);
    fail_next("ibv_reg_mr", EPERM);
    CHECK(jl_register(pd, memory, 16, 0, 0, out) == -ENOMEM);
    fail_next("ibv_reg_mr", 0);
    CHECK(jl_register(pd, memory, 16, 0, 0, out) == -EIO);
}

static void relaxes_ordering_where_it_can(struct ibv_pd *pd) {
    void *memory = exactly(16);
    int64_t *out = results(3);
    CHECK(jl_register(pd, memory, 16, 1, 1, out) == 0);
    CHECK(null_last_access == (IBV_ACCESS_LOCAL_WRITE | RELAXED_ORDERING));
    ibv_dereg_mr(POINTER(out[0]));
    fail_next("ibv_reg_mr", EINVAL);
    CHECK(jl_register(pd, memory, 16, 1, 1, out) == 0 && null_last_access == IBV_ACCESS_LOCAL_WRITE);
    ibv_dereg_mr(POINTER(out[0]));
    fail_next("ibv_reg_mr", ENOMEM);
    CHECK(jl_register(pd, memory, 16, 1, 1, out) == -ENOMEM);
}

static void allocates_windows(struct ibv_pd *pd) {
    int64_t *out = results(2);
    CHECK(jl_allocate_window(pd, out) == 0);
    struct ibv_mw *window = POINTER(out[0]);
    CHECK(window->type == IBV_MW_TYPE_2 && out[1] == window->rkey);
    CHECK(jl_deallocate_window(window) == 0);
    CHECK(jl_allocate_window(&(struct ibv_pd){.context = &(struct ibv_context){0}}, out) == -EOPNOTSUPP);
}

static void creates_channels(void) {
    int64_t *out = results(1);
    CHECK(jl_create_channel(shared_waiter, &null_context, out) == 0);
    struct ibv_comp_channel *channel = POINTER(out[0]);
    CHECK(is_watched(channel->fd));
    CHECK(jl_destroy_channel(shared_waiter, channel) == 0);
    CHECK(jl_create_channel(&broken_waiter, &null_context, out) == -EBADF);
    fail_next("ibv_create_comp_channel", EMFILE);
    CHECK(jl_create_channel(shared_waiter, &null_context, out) == -EMFILE);
}

static void creates_completion_queues(void) {
    int64_t *out = results(1);
    CHECK(jl_create_channel(shared_waiter, &null_context, out) == 0);
    struct ibv_comp_channel *channel = POINTER(out[0]);
    CHECK(jl_create_completion_queue(&null_context, channel, 15, 0, out) == 0);
    ibv_destroy_cq(POINTER(out[0]));
    fail_next("ibv_create_cq", EPERM);
    CHECK(jl_create_completion_queue(&null_context, channel, 15, 0, out) == -ENOMEM);
    fail_next("ibv_create_cq", 0);
    CHECK(jl_create_completion_queue(&null_context, channel, 15, 0, out) == -EIO);

    struct ibv_context four = {.num_comp_vectors = 4};
    CHECK(jl_create_completion_queue(&four, channel, 15, 6, out) == 0 && null_last_vector == 2);
    ibv_destroy_cq(POINTER(out[0]));
    fail_next("ibv_create_cq", ENOSPC);
    CHECK(jl_create_completion_queue(&four, channel, 15, 3, out) == 0 && null_last_vector == 0);
    ibv_destroy_cq(POINTER(out[0]));

    /* As after a card's removal. */
    fail_next("ibv_destroy_comp_channel", EBUSY);
    CHECK(jl_destroy_channel(shared_waiter, channel) == EIO && fcntl(channel->fd, F_GETFD) < 0);
    free(channel);
}

void test_device(void) {
    int64_t *out = results(1);
    fail_next("ibv_alloc_pd", 0);
    CHECK(jl_allocate_domain(&null_context, out) == -EIO);
    CHECK(jl_allocate_domain(&null_context, out) == 0);
    struct ibv_pd *pd = POINTER(out[0]);
    CHECK(jl_version() == JL_VERSION);
    CHECK(jl_address(pd) == pd);
    CHECK(!strcmp(jl_describe_errno(ENOMEM), strerror(ENOMEM)) && jl_describe_errno(-1));
    describes_the_device();
    probes_a_port();
    translates_events();
    lets_go_of_a_device();
    registers(pd);
    relaxes_ordering_where_it_can(pd);
    allocates_windows(pd);
    creates_channels();
    creates_completion_queues();
    ibv_dealloc_pd(pd);
}
