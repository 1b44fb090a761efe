#include "check.h"
#include "waiter.c"

#include <pthread.h>

static bool is_ready(int fd) {
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) == 1;
}

static int64_t nanos_in_await(int64_t timeout) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    jl_await(shared_waiter, timeout);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec;
}

static void *wake(void *waiter) {
    jl_wake(waiter);
    return NULL;
}

static void a_wake_ends_the_longest_sleep_once(void) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, wake, shared_waiter));
    jl_await(shared_waiter, INT64_MAX);
    pthread_join(thread, NULL);
    CHECK(!is_ready(shared_waiter->wake));
}

static void a_sleep_lasts_its_time(void) {
    jl_await(shared_waiter, 0);
    jl_await(shared_waiter, -1);
    jl_await(shared_waiter, INT64_MIN);
    CHECK(nanos_in_await(300000) >= 300000);
    CHECK(nanos_in_await(1900000) >= 1900000);
}

static void more_may_be_ready_than_one_sleep_reports(void) {
    int fds[2 * MOST_EVENTS];
    for (int i = 0; i < 2 * MOST_EVENTS; i++) {
        CHECK(watch(shared_waiter, fds[i] = eventfd(1, 0)) == 0);
        CHECK(fcntl(fds[i], F_GETFL) & O_NONBLOCK && fcntl(fds[i], F_GETFD) & FD_CLOEXEC);
    }
    jl_await(shared_waiter, INT64_MAX);
    for (int i = 0; i < 2 * MOST_EVENTS; i++) {
        CHECK(is_ready(fds[i]));
        unwatch(shared_waiter, fds[i]);
        CHECK(!is_watched(fds[i]));
        close(fds[i]);
    }
}

void test_waiter(void) {
    a_wake_ends_the_longest_sleep_once();
    a_sleep_lasts_its_time();
    more_may_be_ready_than_one_sleep_reports();
    CHECK(watch(shared_waiter, -1) == -EBADF);
    fail_next("epoll_create1", EMFILE);
    CHECK(jl_create_waiter(results(1)) == -EMFILE);
    fail_next("eventfd", ENFILE);
    CHECK(jl_create_waiter(results(1)) == -ENFILE);
    int64_t *out = results(1);
    CHECK(jl_create_waiter(out) == 0);
    jl_destroy_waiter(POINTER(out[0]));
}
