/** The bytes of socklnd. We write little-endian, and read whichever order a peer's magic shows. */
package io.jlnet.socket.internal.wire;
