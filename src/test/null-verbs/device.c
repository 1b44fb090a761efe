/* The one device, and the resources that hold no work. */
#include "null.h"

#include <sys/eventfd.h>
#include <unistd.h>

#undef ibv_query_port
#undef ibv_reg_mr

atomic_long null_pinned;
atomic_int null_last_access, null_last_vector;
static atomic_uint last_key;

/* The low byte of a key is the consumer's. */
static uint32_t next_key(void) {
    return ++last_key << 8;
}

static struct ibv_mw *alloc_mw(struct ibv_pd *pd, enum ibv_mw_type type) {
    struct ibv_mw *window = malloc(sizeof *window);
    if (window)
        *window = (struct ibv_mw){.context = &null_context, .pd = pd, .rkey = next_key(), .type = type};
    return window;
}

static int dealloc_mw(struct ibv_mw *window) {
    free(window);
    return 0;
}

struct ibv_context null_context = {
    .ops = {.alloc_mw = alloc_mw,
            .dealloc_mw = dealloc_mw,
            .poll_cq = null_poll_cq,
            .req_notify_cq = null_req_notify_cq,
            .post_send = null_post_send,
            .post_recv = null_post_recv},
};

__attribute__((constructor)) static void open_device(void) {
    null_context.async_fd = eventfd(0, EFD_CLOEXEC);
}

long null_pinned_bytes(void) {
    return null_pinned;
}

int ibv_fork_init(void) {
    return 0;
}

/* Only the doctor lists and opens devices, and it finds none here. */
struct ibv_device **(ibv_get_device_list)(int *count) {
    static struct ibv_device *none[1];
    if (count)
        *count = 0;
    return none;
}

void ibv_free_device_list(struct ibv_device **list) {
    (void)list;
}

struct ibv_context *ibv_open_device(struct ibv_device *device) {
    (void)device;
    return NULL;
}

int ibv_close_device(struct ibv_context *context) {
    (void)context;
    return 0;
}

const char *ibv_get_device_name(struct ibv_device *device) {
    (void)device;
    return "null0";
}

int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *out) {
    (void)context;
    *out = (struct ibv_device_attr){
        .device_cap_flags = IBV_DEVICE_MEM_WINDOW_TYPE_2B, .max_qp_wr = 32768, .max_sge = 30, .max_cqe = 1 << 22};
    return 0;
}

int ibv_query_port(struct ibv_context *context, uint8_t port, struct _compat_ibv_port_attr *out) {
    (void)context, (void)port;
    ((struct ibv_port_attr *)out)->state = IBV_PORT_ACTIVE;
    ((struct ibv_port_attr *)out)->gid_tbl_len = 1;
    return 0;
}

int ibv_query_gid(struct ibv_context *context, uint8_t port, int index, union ibv_gid *gid) {
    (void)context, (void)port, (void)index;
    *gid = (union ibv_gid){0};
    return 0;
}

int ibv_get_async_event(struct ibv_context *context, struct ibv_async_event *event) {
    (void)context, (void)event;
    errno = EAGAIN;
    return -1;
}

void ibv_ack_async_event(struct ibv_async_event *event) {
    (void)event;
}

struct ibv_pd *ibv_alloc_pd(struct ibv_context *context) {
    struct ibv_pd *pd = malloc(sizeof *pd);
    if (pd)
        *pd = (struct ibv_pd){.context = context};
    return pd;
}

int ibv_dealloc_pd(struct ibv_pd *pd) {
    free(pd);
    return 0;
}

struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *address, size_t length, int access) {
    null_last_access = access;
    struct ibv_mr *region = malloc(sizeof *region);
    if (region) {
        uint32_t key = next_key();
        *region = (struct ibv_mr){
            .context = pd->context, .pd = pd, .addr = address, .length = length, .lkey = key, .rkey = key};
        null_pinned += length;
    }
    return region;
}

int ibv_dereg_mr(struct ibv_mr *region) {
    null_pinned -= region->length;
    free(region);
    return 0;
}

struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *context) {
    struct ibv_comp_channel *channel = malloc(sizeof *channel);
    if (channel)
        *channel = (struct ibv_comp_channel){.context = context, .fd = eventfd(0, EFD_CLOEXEC)};
    return channel;
}

int ibv_destroy_comp_channel(struct ibv_comp_channel *channel) {
    close(channel->fd);
    free(channel);
    return 0;
}

int ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq, void **context) {
    (void)channel, (void)cq, (void)context;
    errno = EAGAIN;
    return -1;
}

void ibv_ack_cq_events(struct ibv_cq *cq, unsigned count) {
    (void)cq, (void)count;
}
