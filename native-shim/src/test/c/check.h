/* What the shim's tests share. Each includes the source that it tests, and so has its records and signatures. */
#pragma once

#include "null.h"
#include "shim.h"

#include <stdbool.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define POINTER(number) ((void *)(intptr_t)(number))

void check(bool holds, const char *text, const char *file, int line);

/* Returns zeroed memory of exactly this size, so that the sanitizer sees a step beyond it. It lasts until the end. */
void *exactly(size_t size);

static inline int64_t *results(int count) {
    return exactly(count * sizeof(int64_t));
}

/* Makes the next call of a function in faults.c fail. With an error of 0, errno is left as it is. */
void fail_next(const char *function, int error);

/* What faults.c hands out in place of the stand-in, which has no devices to list and no events of these kinds. */
extern struct ibv_device *listed_device;
extern struct ibv_async_event *next_device_event;
extern int notifications, unacknowledged, open_devices;

/* One for all tests, and one on which nothing can be watched. */
extern struct waiter *shared_waiter, broken_waiter;

int jl_create_waiter(int64_t *out);
void jl_destroy_waiter(struct waiter *waiter);
bool is_watched(int fd);

void test_cm(void);
void test_memory(void);
void test_datapath(void);
void test_device(void);
void test_waiter(void);
