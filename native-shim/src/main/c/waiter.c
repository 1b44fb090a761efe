/* Sleeping on descriptors. */
#include "shim.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#define NANOS_PER_MILLI 1000000
#define MOST_EVENTS 8

int watch(struct waiter *waiter, int fd) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};
    int flags = fcntl(fd, F_GETFL);
    if (flags < 0 || fcntl(fd, F_SETFL, flags | O_NONBLOCK) || fcntl(fd, F_SETFD, FD_CLOEXEC) ||
        epoll_ctl(waiter->epoll, EPOLL_CTL_ADD, fd, &event))
        return failure();
    return 0;
}

void unwatch(struct waiter *waiter, int fd) {
    epoll_ctl(waiter->epoll, EPOLL_CTL_DEL, fd, NULL);
}

EXPORT void jl_destroy_waiter(struct waiter *waiter) {
    if (waiter->epoll >= 0)
        close(waiter->epoll);
    if (waiter->wake >= 0)
        close(waiter->wake);
    free(waiter);
}

EXPORT int jl_create_waiter(int64_t *out) {
    struct waiter *waiter = malloc(sizeof *waiter);
    if (!waiter)
        return -ENOMEM;
    waiter->epoll = epoll_create1(EPOLL_CLOEXEC);
    waiter->wake = waiter->epoll < 0 ? -1 : eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int error = waiter->wake < 0 ? failure() : watch(waiter, waiter->wake);
    if (error) {
        jl_destroy_waiter(waiter);
        return error;
    }
    out[0] = (intptr_t)waiter;
    return 0;
}

/* A signal ends it early. */
EXPORT void jl_await(struct waiter *waiter, int64_t timeout_nanos) {
    int64_t millis = timeout_nanos > 0 ? timeout_nanos / NANOS_PER_MILLI : 0;
    struct epoll_event events[MOST_EVENTS];
    int count = epoll_wait(waiter->epoll, events, MOST_EVENTS, millis < INT_MAX ? millis : INT_MAX);
    /* Waiting in epoll is cheaper than polling its descriptor, but counts in whole milliseconds. */
    struct timespec rest = {0, timeout_nanos % NANOS_PER_MILLI};
    struct pollfd all = {.fd = waiter->epoll, .events = POLLIN};
    if (count == 0 && rest.tv_nsec > 0 && ppoll(&all, 1, &rest, NULL) > 0)
        count = epoll_wait(waiter->epoll, events, MOST_EVENTS, 0);
    eventfd_t ignored;
    for (int i = 0; i < count; i++)
        if (events[i].data.fd == waiter->wake)
            eventfd_read(waiter->wake, &ignored);
}

EXPORT void jl_wake(struct waiter *waiter) {
    eventfd_write(waiter->wake, 1);
}
