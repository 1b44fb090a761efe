package io.jlnet.internal.protocol.status;

import io.jlnet.internal.protocol.policy.Setting;
import java.util.Map;

/**
 * A snapshot of what this node does as a router.
 *
 * @param pools the credits for each size of buffer, by the setting that gives their number
 * @param dropped the messages that it took in but could not send on
 */
public record RouterStatus(Map<Setting, CreditStatus> pools, Traffic forwarded, Traffic dropped) {}
