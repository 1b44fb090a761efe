/*
 * The verbs calls that are inline in rdma-core's headers or need a C struct layout. Java binds them in
 * io.jlnet.o2ib.internal.jnr.bound.Shim. Unless it says otherwise, a function returns 0 or a negative errno, and gives
 * its results in an array of int64_t.
 */
#pragma once

#include <errno.h>
#include <stdint.h>

#include <rdma/rdma_cma.h>

/* Raise it, here and in Java, whenever a signature or a record changes. */
#define JL_VERSION 7

#define EXPORT __attribute__((visibility("default")))

_Static_assert(sizeof(void *) == sizeof(int64_t), "Java holds pointers in longs");

/* Descriptors to sleep on, and a way to end the sleep from another thread. */
struct waiter {
    int epoll;
    int wake;
};

/* Makes the descriptor non-blocking and close-on-exec, and adds it to the waiter. */
int watch(struct waiter *waiter, int fd);
void unwatch(struct waiter *waiter, int fd);

/* Some providers fail without setting errno, and that must not read as success. */
static inline int failure(void) {
    return errno > 0 ? -errno : -EIO;
}

/* For a call that pins memory. Linux says EPERM, not ENOMEM, when the locked-memory limit is 0. */
static inline int pin_failure(void) {
    return errno == EPERM ? -ENOMEM : failure();
}
