/* Devices, their events and their resources. */
#include "shim.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* In the order of DeviceEvent.Kind. */
enum { ESTABLISHED, QUEUE_PAIR_ERROR, COMPLETION_QUEUE_ERROR, PORT_ACTIVE, PORT_ERROR, DEVICE_FATAL, IGNORED = -1 };

/* IBV_ACCESS_RELAXED_ORDERING, which older headers lack. */
#define RELAXED_ORDERING (1 << 20)

EXPORT int jl_version(void) {
    return JL_VERSION;
}

EXPORT const char *jl_describe_errno(int error) {
    return strerror(error);
}

/* Java passes a direct buffer. */
EXPORT void *jl_address(void *buffer) {
    return buffer;
}

EXPORT const char *jl_device_name(struct ibv_context *context) {
    return ibv_get_device_name(context->device);
}

/* Gives the port, whether it is active, whether it has type 2 windows, the WR, SGE and CQE limits, the vendor. */
EXPORT int jl_query_device(struct rdma_cm_id *id, int64_t *out) {
    struct ibv_device_attr device;
    struct ibv_port_attr port;
    int error = ibv_query_device(id->verbs, &device);
    if (!error)
        error = ibv_query_port(id->verbs, id->port_num, &port);
    if (error)
        return error > 0 ? -error : failure();
    out[0] = id->port_num;
    out[1] = port.state == IBV_PORT_ACTIVE;
    out[2] = (device.device_cap_flags & (IBV_DEVICE_MEM_WINDOW_TYPE_2A | IBV_DEVICE_MEM_WINDOW_TYPE_2B)) != 0;
    out[3] = device.max_qp_wr;
    out[4] = device.max_sge;
    out[5] = device.max_cqe;
    out[6] = device.vendor_id;
    return 0;
}

static int active_mtu(struct ibv_device *device, int port) {
    struct ibv_context *context = ibv_open_device(device);
    if (!context)
        return failure();
    struct ibv_port_attr state;
    int error = ibv_query_port(context, port, &state);
    int result = error > 0 ? -error : error ? failure() : state.active_mtu ? 128 << state.active_mtu : 0;
    ibv_close_device(context);
    return result;
}

/* Opens a device without librdmacm, and returns a port's active MTU; -ENOMEDIUM if no provider takes the device. */
EXPORT int jl_probe_port(const char *name, int port) {
    struct ibv_device **devices = ibv_get_device_list(NULL);
    if (!devices)
        return failure();
    int result = -ENOMEDIUM;
    for (struct ibv_device **each = devices; *each; each++)
        if (!strcmp(ibv_get_device_name(*each), name))
            result = active_mtu(*each, port);
    ibv_free_device_list(devices);
    return result;
}

EXPORT int jl_watch_device(struct waiter *waiter, struct ibv_context *context) {
    return watch(waiter, context->async_fd);
}

EXPORT void jl_unwatch_device(struct waiter *waiter, struct ibv_context *context) {
    unwatch(waiter, context->async_fd);
}

/* Gives its descriptors for commands and for events. */
EXPORT void jl_describe_device(struct ibv_context *context, int64_t *out) {
    out[0] = context->cmd_fd;
    out[1] = context->async_fd;
}

/*
 * Releases a removed device's context in the kernel. librdmacm will close the context itself, so its descriptors keep
 * their numbers but are redirected to a file on which every command fails.
 */
EXPORT void jl_let_go_of_device(int commands, int events) {
    int dead = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dead < 0)
        return;
    dup3(dead, events, O_CLOEXEC);
    dup3(dead, commands, O_CLOEXEC);
    close(dead);
}

/* Gives the kind and the subject. */
EXPORT int jl_next_device_event(struct ibv_context *context, int64_t *out) {
    struct ibv_async_event event;
    while (ibv_get_async_event(context, &event))
        if (errno != EINTR)
            return failure();
    out[1] = 0;
    switch (event.event_type) {
    case IBV_EVENT_COMM_EST:
    case IBV_EVENT_QP_FATAL:
    case IBV_EVENT_QP_REQ_ERR:
    case IBV_EVENT_QP_ACCESS_ERR:
        out[0] = event.event_type == IBV_EVENT_COMM_EST ? ESTABLISHED : QUEUE_PAIR_ERROR;
        out[1] = event.element.qp->qp_num;
        break;
    case IBV_EVENT_CQ_ERR:
        out[0] = COMPLETION_QUEUE_ERROR;
        out[1] = (intptr_t)event.element.cq;
        break;
    case IBV_EVENT_PORT_ACTIVE:
    case IBV_EVENT_PORT_ERR:
        out[0] = event.event_type == IBV_EVENT_PORT_ACTIVE ? PORT_ACTIVE : PORT_ERROR;
        out[1] = event.element.port_num;
        break;
    case IBV_EVENT_DEVICE_FATAL:
        out[0] = DEVICE_FATAL;
        break;
    default:
        out[0] = IGNORED;
    }
    ibv_ack_async_event(&event);
    return 0;
}

EXPORT int jl_allocate_domain(struct ibv_context *context, int64_t *out) {
    errno = 0;
    out[0] = (intptr_t)ibv_alloc_pd(context);
    return out[0] ? 0 : failure();
}

/* Takes an index into flags; gives the region and its local and remote keys. */
EXPORT int jl_register(struct ibv_pd *pd, void *address, int64_t length, int access, int relaxed, int64_t *out) {
    static const int flags[] = {
        0,
        IBV_ACCESS_LOCAL_WRITE,
        IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_MW_BIND,
        IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE,
    };
    if ((unsigned)access >= sizeof flags / sizeof *flags)
        return -EINVAL;
    errno = 0;
    /* The macro of this name would need a symbol that older libraries lack. */
    struct ibv_mr *region = (ibv_reg_mr)(pd, address, length, flags[access] | (relaxed ? RELAXED_ORDERING : 0));
    /* An older library passes the flag on to a kernel that may not know it. */
    if (!region && relaxed && (errno == EINVAL || errno == EOPNOTSUPP))
        region = (ibv_reg_mr)(pd, address, length, flags[access]);
    if (!region)
        return pin_failure();
    out[0] = (intptr_t)region;
    out[1] = region->lkey;
    out[2] = region->rkey;
    return 0;
}

/* Gives the window and its key. */
EXPORT int jl_allocate_window(struct ibv_pd *pd, int64_t *out) {
    errno = 0;
    struct ibv_mw *window = ibv_alloc_mw(pd, IBV_MW_TYPE_2);
    if (!window)
        return failure();
    out[0] = (intptr_t)window;
    out[1] = window->rkey;
    return 0;
}

/* Returns what the provider does: 0 or a positive errno. */
EXPORT int jl_deallocate_window(struct ibv_mw *window) {
    return ibv_dealloc_mw(window);
}

EXPORT int jl_create_channel(struct waiter *waiter, struct ibv_context *context, int64_t *out) {
    errno = 0;
    struct ibv_comp_channel *channel = ibv_create_comp_channel(context);
    if (!channel)
        return failure();
    int error = watch(waiter, channel->fd);
    if (error)
        ibv_destroy_comp_channel(channel);
    else
        out[0] = (intptr_t)channel;
    return error;
}

/* Returns 0 or a positive errno. Closing alone would leave the descriptor watched while a forked child has a copy. */
EXPORT int jl_destroy_channel(struct waiter *waiter, struct ibv_comp_channel *channel) {
    unwatch(waiter, channel->fd);
    int error = ibv_destroy_comp_channel(channel);
    if (error != EBUSY)
        return error;
    /* A removed card refuses to destroy its completion queues, which then hold the channel for ever. */
    close(channel->fd);
    return EIO;
}

/* The vector is a wish: the device may have fewer, or no interrupt left for it. */
EXPORT int jl_create_completion_queue(struct ibv_context *context, struct ibv_comp_channel *channel, int entries,
                                      int vector, int64_t *out) {
    vector = context->num_comp_vectors > 0 ? vector % context->num_comp_vectors : 0;
    errno = 0;
    out[0] = (intptr_t)ibv_create_cq(context, entries, NULL, channel, vector);
    if (!out[0] && vector)
        out[0] = (intptr_t)ibv_create_cq(context, entries, NULL, channel, 0);
    return out[0] ? 0 : pin_failure();
}
