package io.jlnet.internal.status;

/** How fit and how wanted one of this node's interfaces is. A priority is -1 if no rule gives it. */
public record LocalStanding(Health health, int netPriority, int nidPriority) {}
