package io.jlnet.internal.driver.inprocess;

import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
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
    public Link open(LinkSettings settings, LinkHost host) throws LnetException {
        Nid nid = settings.nid();
        fabric.bind(nid);
        InProcessLink link = new InProcessLink(fabric, nid, host, context);
        return nid.isClient()
                ? new ClientLink(link, new InProcessLink(fabric, nid.withoutPort(), nid, host, context), host)
                : link;
    }

    @Override
    public void close() {}
}
