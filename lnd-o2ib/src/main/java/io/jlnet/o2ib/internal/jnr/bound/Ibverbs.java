package io.jlnet.o2ib.internal.jnr.bound;

/** The calls of libibverbs that need no struct layout. Those that free something return an errno. */
public interface Ibverbs {
    int FORK_UNNEEDED = 2;

    /** Missing before rdma-core 35. */
    int ibv_is_fork_initialized();

    int ibv_fork_init();

    int ibv_dealloc_pd(long domain);

    int ibv_dereg_mr(long region);

    int ibv_destroy_cq(long queue);
}
