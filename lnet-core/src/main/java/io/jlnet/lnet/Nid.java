package io.jlnet.lnet;

import io.jlnet.internal.access.Accessors;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The name of one network interface: an address on a {@link Net}, such as {@code 10.0.0.2@o2ib}. Immutable, and
 * ordered as LNet orders NIDs.
 *
 * <p>That is a <em>plain</em> NID, which stands for the one node that kernel LNet allows at an address. Between jlnet
 * nodes any number of processes can share an address. A server then has a port, as in {@code 10.0.0.2:9001@o2ib} or
 * {@code [2001:db8::1]:9001@tcp}, and a client a random id in its place, as in {@code 10.0.0.2:c5e1f07a93b42@tcp}.
 */
public final class Nid implements Comparable<Nid> {
    /** {@code 0@lo}, by which a node reaches itself. */
    public static final Nid LO = new Nid(Net.LO, new byte[4]);
    /** The wildcard, written {@code *} and printed {@code <?>}. */
    public static final Nid ANY = new Nid(Net.of(0xff, 0xffff), new byte[] {-1, -1, -1, -1});

    static {
        // The wire encoder must not allocate, so it reads the array itself.
        Accessors.register(Nid.class, nid -> nid.address);
    }

    private static final long PORT = 1 << 16;
    private static final long CLIENT = 1L << 48;

    private final Net net;
    private final byte[] address;
    private final long shortForm;
    private final int hash;
    private final boolean large;

    /** 0, or {@link #PORT} or {@link #CLIENT} plus the number. */
    private final long process;

    private final Nid plain;
    private final @Nullable String hostName;

    private Nid(Net net, byte[] address) {
        this.process = 0;
        this.plain = this;
        this.hostName = null;
        this.net = net;
        this.address = address;
        this.large = address.length > 4;
        long word = Integer.toUnsignedLong(ByteBuffer.wrap(address).getInt());
        this.shortForm = net.type() == 0xff ? -1 : (long) net.type() << 48 | (long) net.number() << 32 | word;
        this.hash = ByteBuffer.wrap(address).getInt(address.length - 4) * 31 + net.hashCode();
    }

    private Nid(Nid plain, long process, @Nullable String hostName) {
        this.hostName = hostName;
        this.process = process;
        this.plain = plain;
        this.net = plain.net;
        this.address = plain.address;
        this.large = plain.large;
        this.shortForm = plain.shortForm;
        this.hash = plain.hash + Long.hashCode(process) * 0x9e3779b9;
    }

    /** Returns the NID with an address of 4 to 16 bytes, in network order. */
    public static Nid of(byte[] address, Net net) {
        if (address.length < 4 || address.length > 16) {
            throw new IllegalArgumentException("a NID's address has 4 to 16 bytes, not " + address.length);
        }
        return net.type() == 0xff ? ANY : new Nid(net, address.clone());
    }

    /** Returns the NID of an IP address. */
    public static Nid of(InetAddress address, Net net) {
        return of(address.getAddress(), net);
    }

    /** Returns the NID that LNet's 64-bit form stands for. */
    public static Nid fromLong(long nid) {
        byte[] address = ByteBuffer.allocate(4).putInt((int) nid).array();
        return of(address, Net.of((int) (nid >>> 48) & 0xff, (int) (nid >>> 32) & 0xffff));
    }

    /**
     * Reads {@code address@net} or {@code address:port@net}; without a net it is {@code tcp}. With a port it also takes
     * a host name, and may then block to look it up. Otherwise it never consults a name service.
     *
     * @throws IllegalArgumentException saying what is wrong with the text
     */
    public static Nid parse(String text) {
        return NidText.parse(text, false);
    }

    /** As {@link #parse}, but also takes a host name for the address, and may block to look it up. */
    public static Nid resolve(String text) {
        return NidText.parse(text, true);
    }

    /** Returns the net that this NID is on. */
    public Net net() {
        return net;
    }

    /** Returns the port, or -1 for a plain NID or a client's. */
    public int port() {
        return process >>> 16 == 1 ? (int) (process - PORT) : -1;
    }

    /** Returns whether this names a client: a process that is reached only over the connections that it has made. */
    public boolean isClient() {
        return process >= CLIENT;
    }

    /** Returns whether it has neither a port nor a client id. Only such a NID means anything to kernel LNet. */
    public boolean isPlain() {
        return process == 0;
    }

    /** Returns this address and net with a port. For a node's own NID, 0 stands for any free port. */
    public Nid withPort(int port) {
        if (port < 0 || port > 0xffff) {
            throw new IllegalArgumentException("a port is 0 to 65535, not " + port);
        }
        return withProcess(PORT + port);
    }

    /** Returns this address and net with the port or client id of another NID, or with none if that is plain. */
    public Nid withPortOf(Nid other) {
        return withProcess(other.process);
    }

    /** Returns the plain NID of this address and net, which has no host name either. */
    public Nid withoutPort() {
        return plain;
    }

    boolean hasPortOf(Nid other) {
        return process == other.process;
    }

    Nid withClientId(long id) {
        return withProcess(CLIENT + id);
    }

    long clientId() {
        return process - CLIENT;
    }

    private Nid withProcess(long changed) {
        if (changed != 0 && (plain == ANY || net.equals(Net.LO))) {
            throw new IllegalArgumentException(plain + " cannot have a port");
        }
        return changed == 0 && hostName == null ? plain : new Nid(plain, changed, hostName);
    }

    /**
     * Returns the host name that this NID was read from, or null. A node looks it up again when the address stops
     * answering. It has no part in equality, order or the text.
     */
    public @Nullable String hostName() {
        return hostName;
    }

    /** Returns this NID with a {@link #hostName}, or with null one that keeps to its address. Nothing is looked up. */
    public Nid withHostName(@Nullable String name) {
        if (name == null) {
            return hostName == null ? this : plain.withProcess(process);
        }
        NetType type = NetType.of(net.type());
        if (name.isBlank() || type == null || !type.hasIpAddresses) {
            throw new IllegalArgumentException(this + " cannot have the host name '" + name + "'");
        }
        return new Nid(plain, process, name);
    }

    /** Returns a copy of the address, in network order. */
    public byte[] address() {
        return address.clone();
    }

    int addressLength() {
        return address.length;
    }

    int addressByte(int index) {
        return Byte.toUnsignedInt(address[index]);
    }

    /** Returns the address as an IP address, which means something on IP nets only. */
    public InetAddress inetAddress() {
        try {
            return InetAddress.getByAddress(address);
        } catch (UnknownHostException e) {
            throw new IllegalStateException(this + " has no IP address", e);
        }
    }

    /** Returns whether the address is longer than 4 bytes, and so has no 64-bit form. */
    public boolean isLarge() {
        return large;
    }

    /**
     * Returns LNet's 64-bit form, which has no room for a port or a client id.
     *
     * @throws IllegalStateException if this NID {@link #isLarge}
     */
    public long toLong() {
        if (isLarge()) {
            throw new IllegalStateException(this + " does not fit in 64 bits");
        }
        return shortForm;
    }

    @Override
    public int compareTo(Nid other) {
        int order = Integer.compare(address.length, other.address.length);
        if (order == 0) {
            order = Long.compareUnsigned(shortForm, other.shortForm);
        }
        order = order != 0 ? order : Arrays.compareUnsigned(address, other.address);
        return order != 0 ? order : Long.compare(process, other.process);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Nid nid
                        && nid.shortForm == shortForm
                        && nid.process == process
                        && nid.large == large
                        && (!large || Arrays.equals(nid.address, address)));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return NidText.format(this);
    }
}
