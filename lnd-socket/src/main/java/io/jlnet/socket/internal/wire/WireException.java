package io.jlnet.socket.internal.wire;

import java.io.IOException;

/** The peer sent what no correct peer sends. */
public final class WireException extends IOException {
    private static final long serialVersionUID = 1;

    public WireException(String what) {
        super(what);
    }
}
