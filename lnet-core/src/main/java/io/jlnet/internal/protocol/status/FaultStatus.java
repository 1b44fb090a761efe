package io.jlnet.internal.protocol.status;

import io.jlnet.internal.protocol.policy.FaultRule;

/**
 * A snapshot of one rule for injected faults.
 *
 * @param matched the messages that it could have hit
 * @param hit those that it dropped or delayed
 */
public record FaultStatus(FaultRule rule, long matched, Traffic hit) {}
