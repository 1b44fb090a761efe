package io.jlnet.o2ib.internal.control;

import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.function.BiConsumer;

/** A connection-manager id. Its handle is for control jobs; its events go to a handler on the loop. */
public final class CmId {
    private final ControlPlane control;
    private long handle;
    private volatile BiConsumer<CmId, CmEvent> handler = (id, event) -> {};

    public CmId(ControlPlane control) {
        this.control = control;
    }

    /** Sets the event handler. It gets the new id with a connection request, and otherwise this one. */
    public void onEvent(BiConsumer<CmId, CmEvent> newHandler) {
        handler = newHandler;
    }

    void deliver(CmId subject, CmEvent event) {
        handler.accept(subject, event);
    }

    /** In a control job. */
    public void create() throws VerbsException {
        adopt(control.verbs.createId());
    }

    void adopt(long id) {
        handle = id;
        control.ids.put(id, this);
    }

    /** In a control job; 0 if there is none. */
    public long handle() {
        return handle;
    }

    /** In a control job. */
    public void destroy() {
        if (handle != 0) {
            control.ids.remove(handle);
            control.verbs.destroyId(handle);
            handle = 0;
        }
    }

    /** In a control job: rejects a connection request. */
    public void reject(byte[] privateData) {
        try {
            control.verbs.reject(handle, privateData);
        } catch (VerbsException e) {
            // The requester has gone, or the id's destruction rejects it without a reason.
        }
    }

    /** Rejects a connection request and destroys its id. */
    public void refuse(byte[] privateData) {
        control.release(
                () -> {
                    reject(privateData);
                    destroy();
                },
                () -> {});
    }
}
