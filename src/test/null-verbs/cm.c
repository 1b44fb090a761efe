/* The connection manager. An event channel is a pipe that carries pointers to events. */
#include "null.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct channel {
    struct rdma_event_channel channel;
    int write_end;
};

/* Ids are never freed, so that the list needs no lock and no event outlives its id. */
struct id {
    struct rdma_cm_id id;
    struct id *older;
    struct rdma_cm_id *peer;
    atomic_int listening;
};

struct event {
    struct rdma_cm_event event;
    char data[UINT8_MAX];
};

static struct id *_Atomic newest;

static int fail(int error) {
    errno = error;
    return -1;
}

static int post(struct rdma_cm_id *id, enum rdma_cm_event_type type, struct rdma_cm_id *listener, const void *data,
                uint8_t length) {
    struct event *event = malloc(sizeof *event);
    if (!event)
        return -1;
    event->event = (struct rdma_cm_event){.id = id,
                                          .listen_id = listener,
                                          .event = type,
                                          .param.conn = {.private_data = event->data, .private_data_len = length}};
    if (length)
        memcpy(event->data, data, length);
    return write(((struct channel *)id->channel)->write_end, &event, sizeof event) < 0 ? -1 : 0;
}

struct rdma_event_channel *rdma_create_event_channel(void) {
    int ends[2];
    struct channel *channel = malloc(sizeof *channel);
    if (!channel || pipe2(ends, O_CLOEXEC)) {
        free(channel);
        return NULL;
    }
    *channel = (struct channel){{ends[0]}, ends[1]};
    return &channel->channel;
}

void rdma_destroy_event_channel(struct rdma_event_channel *channel) {
    close(channel->fd);
    close(((struct channel *)channel)->write_end);
    free(channel);
}

int rdma_get_cm_event(struct rdma_event_channel *channel, struct rdma_cm_event **event) {
    return read(channel->fd, event, sizeof *event) < 0 ? -1 : 0;
}

int rdma_ack_cm_event(struct rdma_cm_event *event) {
    free(event);
    return 0;
}

int rdma_create_id(struct rdma_event_channel *channel, struct rdma_cm_id **out, void *user, enum rdma_port_space ps) {
    struct id *id = calloc(1, sizeof *id);
    if (!id)
        return -1;
    id->id = (struct rdma_cm_id){.channel = channel, .context = user, .ps = ps, .port_num = 1};
    id->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &id->older, id))
        ;
    *out = &id->id;
    return 0;
}

int rdma_destroy_id(struct rdma_cm_id *id) {
    ((struct id *)id)->listening = 0;
    return 0;
}

int rdma_set_option(struct rdma_cm_id *id, int level, int option, void *value, size_t length) {
    (void)id, (void)level, (void)option, (void)value, (void)length;
    return 0;
}

int rdma_bind_addr(struct rdma_cm_id *id, struct sockaddr *address) {
    id->verbs = &null_context;
    id->route.addr.src_sin = *(struct sockaddr_in *)address;
    return 0;
}

int rdma_listen(struct rdma_cm_id *id, int backlog) {
    (void)backlog;
    ((struct id *)id)->listening = 1;
    return 0;
}

int rdma_resolve_addr(struct rdma_cm_id *id, struct sockaddr *source, struct sockaddr *peer, int timeout_millis) {
    (void)source, (void)timeout_millis;
    id->route.addr.dst_sin = *(struct sockaddr_in *)peer;
    return post(id, RDMA_CM_EVENT_ADDR_RESOLVED, NULL, NULL, 0);
}

int rdma_resolve_route(struct rdma_cm_id *id, int timeout_millis) {
    (void)timeout_millis;
    return post(id, RDMA_CM_EVENT_ROUTE_RESOLVED, NULL, NULL, 0);
}

int rdma_create_qp(struct rdma_cm_id *id, struct ibv_pd *pd, struct ibv_qp_init_attr *attributes) {
    (void)pd;
    id->qp = null_create_qp(attributes);
    return id->qp ? 0 : -1;
}

void rdma_destroy_qp(struct rdma_cm_id *id) {
    null_destroy_qp(id->qp);
    id->qp = NULL;
}

static struct rdma_cm_id *listener_at(struct sockaddr_in *address) {
    for (struct id *id = newest; id; id = id->older)
        if (id->listening && !memcmp(&id->id.route.addr.src_sin, address, sizeof *address))
            return &id->id;
    return NULL;
}

int rdma_connect(struct rdma_cm_id *id, struct rdma_conn_param *offer) {
    struct rdma_cm_id *request, *listener = listener_at(&id->route.addr.dst_sin);
    if (!listener)
        return fail(EHOSTUNREACH);
    if (rdma_create_id(listener->channel, &request, NULL, id->ps))
        return -1;
    rdma_bind_addr(request, &id->route.addr.dst_addr);
    request->route.addr.dst_sin = id->route.addr.src_sin;
    ((struct id *)request)->peer = id;
    return post(request, RDMA_CM_EVENT_CONNECT_REQUEST, listener, offer->private_data, offer->private_data_len);
}

int rdma_accept(struct rdma_cm_id *id, struct rdma_conn_param *answer) {
    struct rdma_cm_id *dialler = ((struct id *)id)->peer;
    null_join(id->qp, dialler->qp);
    if (post(id, RDMA_CM_EVENT_ESTABLISHED, NULL, NULL, 0))
        return -1;
    return post(dialler, RDMA_CM_EVENT_ESTABLISHED, NULL, answer->private_data, answer->private_data_len);
}

/* The first data can overtake the event, which rdma_accept has posted already. */
int rdma_notify(struct rdma_cm_id *id, enum ibv_event_type event) {
    (void)id, (void)event;
    return 0;
}

int rdma_reject(struct rdma_cm_id *id, const void *data, uint8_t length) {
    return post(((struct id *)id)->peer, RDMA_CM_EVENT_REJECTED, NULL, data, length);
}

/* The peer finds out when it next sends. */
int rdma_disconnect(struct rdma_cm_id *id) {
    (void)id;
    return 0;
}

__be16 rdma_get_dst_port(struct rdma_cm_id *id) {
    return id->route.addr.dst_sin.sin_port;
}
