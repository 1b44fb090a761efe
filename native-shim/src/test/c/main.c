#include "check.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <unistd.h>

#define MOST_BLOCKS 1024
#define PATIENCE_SECONDS 60

struct waiter *shared_waiter, broken_waiter = {-1, -1};

static int checks, block_count;
static void *blocks[MOST_BLOCKS];

void check(bool holds, const char *text, const char *file, int line) {
    checks++;
    if (!holds) {
        fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, text);
        _exit(1);
    }
}

void *exactly(size_t size) {
    if (block_count == MOST_BLOCKS)
        abort();
    return blocks[block_count++] = calloc(1, size);
}

bool is_watched(int fd) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};
    return !epoll_ctl(shared_waiter->epoll, EPOLL_CTL_MOD, fd, &event);
}

static int count_descriptors(void) {
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

int main(void) {
    alarm(PATIENCE_SECONDS);
    int descriptors = count_descriptors();
    int64_t *out = results(1);
    CHECK(jl_create_waiter(out) == 0);
    shared_waiter = POINTER(out[0]);

    test_waiter();
    test_cm();
    test_device();
    test_memory();
    test_datapath();

    jl_destroy_waiter(shared_waiter);
    CHECK(count_descriptors() == descriptors);
    CHECK(unacknowledged == 0 && open_devices == 0 && null_pinned == 0);
    /* A result that was left in one of these would hide a leak. */
    while (block_count)
        free(blocks[--block_count]);
    printf("%d checks of the shim hold\n", checks);
    return 0;
}
