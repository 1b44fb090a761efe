package io.jlnet.internal.status;

import io.jlnet.internal.policy.FaultRule;

/**
 * A snapshot of one rule for injected faults.
 *
 * @param matched the messages that it could have hit
 * @param hit those that it dropped or delayed
 */
public record FaultStatus(FaultRule rule, long matched, Traffic hit) {}
