/* Stands between the shim and what it calls, by the linker's --wrap. The Makefile takes the names from here. */
#include "check.h"

#include <string.h>

struct ibv_device *listed_device;
struct ibv_async_event *next_device_event;
int notifications, unacknowledged, open_devices;

static const char *doomed;
static int doom;

void fail_next(const char *function, int error) {
    CHECK(!doomed);
    doomed = function;
    doom = error;
}

static bool fails(const char *function) {
    if (!doomed || strcmp(doomed, function))
        return false;
    doomed = NULL;
    errno = doom ? doom : errno;
    return true;
}

#define FALLIBLE(type, name, failed, parameters, ...)                                                                  \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters {                                                                                    \
        return fails(#name) ? failed : __real_##name(__VA_ARGS__);                                                     \
    }

FALLIBLE(int, epoll_create1, -1, (int flags), flags)
FALLIBLE(int, eventfd, -1, (unsigned count, int flags), count, flags)
FALLIBLE(void *, rdma_create_event_channel, NULL, (void), )
FALLIBLE(int, rdma_create_id, -1, (void *channel, void *id, void *user, int space), channel, id, user, space)
FALLIBLE(int, rdma_bind_addr, -1, (void *id, void *address), id, address)
FALLIBLE(int, rdma_resolve_addr, -1, (void *id, void *from, void *to, int millis), id, from, to, millis)
FALLIBLE(int, rdma_create_qp, -1, (void *id, void *pd, void *attributes), id, pd, attributes)
FALLIBLE(int, rdma_accept, -1, (void *id, void *parameters), id, parameters)
FALLIBLE(int, rdma_get_cm_event, -1, (void *channel, void *event), channel, event)
FALLIBLE(int, ibv_query_device, doom, (void *context, void *out), context, out)
FALLIBLE(int, ibv_query_port, -1, (void *context, uint8_t port, void *out), context, port, out)
FALLIBLE(void *, ibv_reg_mr, NULL, (void *pd, void *at, size_t length, int access), pd, at, length, access)
FALLIBLE(void *, ibv_alloc_pd, NULL, (void *context), context)
FALLIBLE(void *, ibv_create_cq, NULL, (void *on, int size, void *user, void *to, int core), on, size, user, to, core)
FALLIBLE(int, ibv_destroy_comp_channel, doom, (void *channel), channel)
FALLIBLE(void *, ibv_create_comp_channel, NULL, (void *context), context)

struct ibv_device **__wrap_ibv_get_device_list(int *count) {
    (void)count;
    struct ibv_device **list = fails("ibv_get_device_list") ? NULL : calloc(2, sizeof *list);
    if (list)
        list[0] = listed_device;
    return list;
}

void __wrap_ibv_free_device_list(struct ibv_device **list) {
    free(list);
}

struct ibv_context *__wrap_ibv_open_device(struct ibv_device *device) {
    CHECK(device == listed_device);
    if (fails("ibv_open_device"))
        return NULL;
    open_devices++;
    return &null_context;
}

int __wrap_ibv_close_device(struct ibv_context *context) {
    CHECK(context == &null_context);
    open_devices--;
    return 0;
}

int __wrap_ibv_get_async_event(struct ibv_context *context, struct ibv_async_event *event) {
    (void)context;
    errno = EAGAIN;
    if (fails("ibv_get_async_event") || !next_device_event)
        return -1;
    *event = *next_device_event;
    next_device_event = NULL;
    unacknowledged++;
    return 0;
}

void __wrap_ibv_ack_async_event(struct ibv_async_event *event) {
    (void)event;
    unacknowledged--;
}

int __wrap_ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq, void **context) {
    errno = EAGAIN;
    if (fails("ibv_get_cq_event") || !notifications)
        return -1;
    *cq = NULL;
    *context = channel;
    notifications--;
    unacknowledged++;
    return 0;
}

void __wrap_ibv_ack_cq_events(struct ibv_cq *cq, unsigned count) {
    (void)cq;
    unacknowledged -= count;
}
