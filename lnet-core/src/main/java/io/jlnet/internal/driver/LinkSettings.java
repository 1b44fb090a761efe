package io.jlnet.internal.driver;

import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.time.Instant;

/**
 * A {@link NetConfig} with what the host and the node have added.
 *
 * @param speedMbit the interface's speed, or 0 if unknown
 * @param startedAt the wall-clock time from which the driver derives its incarnation
 */
public record LinkSettings(NetConfig config, Nid nid, String interfaceName, long speedMbit, Instant startedAt) {}
