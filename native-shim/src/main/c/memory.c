/* Where memory lies, before it is pinned. Each call takes page-aligned memory, and keeps its contents. */
#include "shim.h"

#include <linux/mempolicy.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* MADV_COLLAPSE of Linux 6.1, which older headers lack. */
#define COLLAPSE 25
#define MAX_NODES 1024
#define WORD_BITS 64

static int is_on_node(char *address, int node) {
    int found = -1;
    return !syscall(SYS_get_mempolicy, &found, NULL, 0L, address, (long)(MPOL_F_NODE | MPOL_F_ADDR)) && found == node;
}

/* Does nothing under a memory policy, as from numactl. */
EXPORT int jl_move_to_node(char *address, int64_t length, int node) {
    if ((unsigned)node >= MAX_NODES || length <= 0)
        return -EINVAL;
    int policy = MPOL_DEFAULT;
    if (syscall(SYS_get_mempolicy, &policy, NULL, 0L, NULL, 0L))
        return failure();
    /* A move interrupts every CPU, so it is worth looking first. */
    if (policy != MPOL_DEFAULT || (is_on_node(address, node) && is_on_node(address + length - 1, node)))
        return 0;
    unsigned long nodes[MAX_NODES / WORD_BITS] = {0};
    nodes[node / WORD_BITS] = 1UL << node % WORD_BITS;
    if (syscall(SYS_mbind, address, length, (long)MPOL_PREFERRED, nodes, MAX_NODES + 1L, (long)MPOL_MF_MOVE))
        return failure();
    /* The pages stay. A policy would split the mapping, and outlive this use of the memory. */
    return syscall(SYS_mbind, address, length, (long)MPOL_DEFAULT, NULL, 0L, 0L) ? failure() : 0;
}

/* Java has touched the memory already, so MADV_HUGEPAGE would come too late. */
EXPORT int jl_use_huge_pages(void *address, int64_t length) {
    return madvise(address, length, COLLAPSE) ? failure() : 0;
}
