package io.jlnet.internal.protocol.status;

/** How fit and how wanted one of this node's interfaces is. A priority is -1 if no rule gives it. */
public record LocalHealth(Health health, int netPriority, int nidPriority) {}
