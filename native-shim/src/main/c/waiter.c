/* Sleeping on descriptors. */
#include "shim.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#define NANOS_PER_SECOND 1000000000

int watch(struct waiter *waiter, int fd) {
    struct epoll_event event = {.events = EPOLLIN};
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
    if (waiter->wake < 0) {
        int error = failure();
        jl_destroy_waiter(waiter);
        return error;
    }
    out[0] = (intptr_t)waiter;
    return 0;
}

static int64_t now_nanos(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

/* Polls the epoll descriptor rather than waiting in it, because epoll_wait counts in whole milliseconds. */
EXPORT void jl_await(struct waiter *waiter, int64_t timeout_nanos) {
    struct pollfd fds[] = {{.fd = waiter->wake, .events = POLLIN}, {.fd = waiter->epoll, .events = POLLIN}};
    int64_t start = now_nanos();
    int64_t left = timeout_nanos > 0 ? timeout_nanos : 0;
    for (;;) {
        struct timespec timeout = {left / NANOS_PER_SECOND, left % NANOS_PER_SECOND};
        if (ppoll(fds, 2, &timeout, NULL) >= 0 || errno != EINTR || left == 0)
            break;
        left = timeout_nanos - (now_nanos() - start);
        if (left < 0)
            left = 0;
    }
    eventfd_t ignored;
    if (fds[0].revents & POLLIN)
        eventfd_read(waiter->wake, &ignored);
}

EXPORT void jl_wake(struct waiter *waiter) {
    eventfd_write(waiter->wake, 1);
}
