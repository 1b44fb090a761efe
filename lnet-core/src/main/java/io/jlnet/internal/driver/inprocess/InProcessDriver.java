package io.jlnet.internal.driver.inprocess;

import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.runtime.loop.Poller;
import org.jspecify.annotations.Nullable;

/** The driver of a {@link Fabric}. It has no thread: messages travel as tasks for the receiver's loop. */
record InProcessDriver(Fabric fabric, DriverContext context) implements Driver {
    record Provider(Fabric fabric, int netType) implements DriverProvider {
        @Override
        public Driver create(DriverContext context) {
            return new InProcessDriver(fabric, context);
        }
    }

    @Override
    public @Nullable Poller poller() {
        return null;
    }

    @Override
    public Link open(LinkSettings settings, LinkHost host) {
        return new InProcessLink(fabric, settings.nid(), host, context);
    }

    @Override
    public void close() {}
}
