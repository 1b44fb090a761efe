package io.jlnet.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jlnet.lnet.Nid;
import java.util.HexFormat;
import java.util.UUID;

/**
 * Derives a client's NID from the secret in its handshake. The id is a hash, so that reading it in a log or a listing
 * is not enough to connect under it.
 */
public final class ClientNids {

    private ClientNids() {}

    public static Nid of(Nid address, long secret) {
        return of(address, secret, "");
    }

    /** Gives another id for each salt. */
    public static Nid of(Nid address, long secret, String salt) {
        long hash =
                UUID.nameUUIDFromBytes((secret + " " + salt).getBytes(UTF_8)).getLeastSignificantBits();
        return address.withPortOf(Nid.parse("0.0.0.0:c" + HexFormat.of().toHexDigits(hash, 12)));
    }
}
