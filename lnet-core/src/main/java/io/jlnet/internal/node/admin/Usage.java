package io.jlnet.internal.node.admin;

import io.jlnet.internal.rpc.metrics.CallSample;
import io.jlnet.internal.runtime.memory.PoolUse;
import java.util.List;

/** What the application does with a node: its RPC calls and its buffers. */
public record Usage(List<CallSample> calls, PoolUse pool) {}
