#include "check.h"

#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

/* A host with several NUMA nodes, in place of this one. */
static long fake_syscall(long number, ...);
static int fake_madvise(void *address, size_t length, int advice);
#define syscall fake_syscall
#define madvise fake_madvise
#include "memory.c"

static int thread_policy, range_policy, current_node, binds, refusal;

static long fake_syscall(long number, ...) {
    va_list arguments;
    va_start(arguments, number);
    void *first = va_arg(arguments, void *);
    long result = 0;
    if (number == SYS_get_mempolicy) {
        (void)va_arg(arguments, void *);
        (void)va_arg(arguments, long);
        *(int *)first = va_arg(arguments, void *) ? current_node : thread_policy;
    } else if (refusal) {
        errno = refusal;
        result = -1;
    } else {
        (void)va_arg(arguments, long);
        range_policy = va_arg(arguments, long);
        unsigned long *nodes = va_arg(arguments, unsigned long *);
        long bits = va_arg(arguments, long) - 1;
        for (long node = 0; node < bits; node++)
            if (nodes[node / 64] >> node % 64 & 1)
                current_node = node;
        binds++;
    }
    va_end(arguments);
    return result;
}

static int fake_madvise(void *address, size_t length, int advice) {
    CHECK(address && length == 16 && advice == COLLAPSE);
    errno = refusal;
    return refusal ? -1 : 0;
}

void test_memory(void) {
    char *memory = exactly(16);
    CHECK(jl_move_to_node(memory, 16, 0) == 0 && binds == 0);
    CHECK(jl_move_to_node(memory, 16, 65) == 0 && current_node == 65 && range_policy == MPOL_DEFAULT);
    CHECK(jl_move_to_node(memory, 16, -1) == -EINVAL && jl_move_to_node(memory, 16, MAX_NODES) == -EINVAL);
    CHECK(jl_use_huge_pages(memory, 16) == 0);
    refusal = EPERM;
    CHECK(jl_move_to_node(memory, 16, 1) == -EPERM && jl_use_huge_pages(memory, 16) == -EPERM);
    refusal = 0;
    thread_policy = MPOL_BIND;
    CHECK(jl_move_to_node(memory, 16, 1) == 0 && current_node == 65);
}
