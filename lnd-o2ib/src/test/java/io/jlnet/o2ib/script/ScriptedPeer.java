package io.jlnet.o2ib.script;

import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.function.BooleanSupplier;

/** A {@link Rig}'s peer, on the in-memory verbs. */
public final class ScriptedPeer extends VerbsPeer {
    public final FakeHost host;
    private final Rig rig;

    ScriptedPeer(Rig rig, FakeHost host, Nid nid) throws VerbsException {
        super(host.open(), nid, Rig.NID);
        this.rig = rig;
        this.host = host;
    }

    @Override
    public void until(String what, BooleanSupplier condition) {
        rig.until(what, condition);
    }

    /** Stops answering, as if the news of its disconnection had been lost. */
    public void vanish(PeerConnection connection) {
        host.breakQueuePair(connection.queuePairNumber());
    }

    /** Leaves as soon as what was posted has arrived, before the driver has looked at it. */
    public void disconnectOnceSent(PeerConnection connection) {
        connection.poll();
        connection.disconnect();
        rig.awaitControlThread();
    }
}
