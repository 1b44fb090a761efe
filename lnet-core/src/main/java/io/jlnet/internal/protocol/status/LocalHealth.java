package io.jlnet.internal.protocol.status;

/** The health and the selection priorities of a local interface. A priority is -1 if no rule sets it. */
public record LocalHealth(Health health, int netPriority, int nidPriority) {}
