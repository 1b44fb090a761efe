package io.jlnet.internal.protocol.wire;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The contents of a ping reply or a push, in the sender's byte order.
 *
 * @param entries its interfaces without {@code 0@lo}, the primary one first
 */
public record PingInfo(int features, int pid, int sequence, List<Entry> entries) {
    public static final int NI_STATUS = 0x02;
    public static final int NOT_ROUTING = 0x04;
    public static final int MULTI_RAIL = 0x08;
    public static final int DISCOVERY = 0x10;
    /** LNet's own default limit on a node's interfaces, {@code 0@lo} included. */
    public static final int MAX_ENTRIES = 200;
    /** Enough for that many of the largest entries. */
    public static final int MAX_BYTES = 8192;

    /** A node with a port gives it as its pid, plus this. No kernel is ever connected to such a node. */
    private static final int PID_IS_PORT = 0x6a6c0000;

    private static final int LARGE_ADDRESSES = 0x20;
    private static final int PRIMARY_IS_LARGE = 0x40;
    private static final int MAGIC = 0x70696e67;
    private static final int UP = 0x15aac0de;
    private static final int DOWN = 0xdeadface;
    private static final int HEADER_SIZE = 16;
    private static final int ENTRY_SIZE = 16;
    private static final int LARGE_ENTRY_PREFIX = 4 + LargeNid.PREFIX_SIZE;
    /** The offset of the field in entry 0 that holds the total size, if there are large entries. */
    private static final int TOTAL_SIZE = 28;

    public record Entry(Nid nid, boolean up) {}

    public boolean has(int wanted) {
        return (features & wanted) == wanted;
    }

    public List<Nid> nids() {
        return entries.stream().map(Entry::nid).toList();
    }

    /** Large NIDs follow all others, where a reader without support for them does not look. */
    public ByteBuffer encode() {
        List<Entry> small =
                entries.stream().filter(entry -> !entry.nid.isLarge()).toList();
        List<Entry> large =
                entries.stream().filter(entry -> entry.nid.isLarge()).toList();
        int layout = large.isEmpty() ? 0 : LARGE_ADDRESSES | (entries.get(0).nid.isLarge() ? PRIMARY_IS_LARGE : 0);
        ByteBuffer to = ByteBuffer.allocate(
                        HEADER_SIZE + ENTRY_SIZE * (1 + small.size()) + (4 + LargeNid.SIZE) * large.size())
                .order(ByteOrder.LITTLE_ENDIAN);
        to.putInt(MAGIC).putInt((features & ~(LARGE_ADDRESSES | PRIMARY_IS_LARGE)) | layout);
        int port = entries.isEmpty() ? -1 : entries.get(0).nid.port();
        to.putInt(port < 0 ? pid : PID_IS_PORT + port).putInt(1 + small.size());
        to.putLong(Nid.LO.toLong()).putInt(sequence).putInt(0);
        small.forEach(entry ->
                to.putLong(entry.nid.toLong()).putInt(entry.up ? UP : DOWN).putInt(0));
        for (Entry entry : large) {
            int at = to.putInt(entry.up ? UP : DOWN).position();
            to.position((at + LargeNid.encodeUnpadded(entry.nid, to, at) + 3) & -4);
        }
        return to.putInt(TOTAL_SIZE, large.isEmpty() ? 0 : to.position()).flip();
    }

    /**
     * Reads the remaining bytes.
     *
     * @throws IllegalArgumentException saying what is wrong with them
     */
    public static PingInfo decode(ByteBuffer bytes) {
        ByteBuffer from = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        check(from.remaining() >= HEADER_SIZE + ENTRY_SIZE, "it is too short");
        if (from.getInt(0) != MAGIC) {
            from.order(ByteOrder.BIG_ENDIAN);
        }
        check(from.getInt() == MAGIC, "its magic number is wrong");
        int features = from.getInt();
        int pid = from.getInt();
        int count = from.getInt();
        check((features & NI_STATUS) != 0, "it has no interface status");
        check(count >= 1 && count <= from.remaining() / ENTRY_SIZE, "it lacks some of the interfaces it announces");
        check(from.getLong() == Nid.LO.toLong(), "it does not begin with 0@lo");
        int sequence = from.getInt();
        int size = from.getInt();
        List<Entry> entries = new ArrayList<>();
        for (int i = 1; i < count; i++) {
            entries.add(new Entry(Nid.fromLong(from.getLong()), from.getInt() != DOWN));
            from.getInt();
        }
        if ((features & LARGE_ADDRESSES) != 0) {
            check(size >= from.position() && size <= from.limit(), "it lacks some of the large NIDs it announces");
            entries.addAll((features & PRIMARY_IS_LARGE) != 0 ? 0 : entries.size(), decodeLarge(from.limit(size)));
        }
        check(entries.size() < MAX_ENTRIES, "it lists too many interfaces");
        check(entries.stream().noneMatch(entry -> entry.nid == Nid.ANY), "it lists the wildcard NID");
        if (pid >>> 16 != PID_IS_PORT >>> 16) {
            return new PingInfo(features, pid, sequence, List.copyOf(entries));
        }
        return new PingInfo(features, Node.PID, sequence, rename(entries, nid -> nid.withPort(pid - PID_IS_PORT)));
    }

    /**
     * Returns the list as it holds for the NID that it came from. A client lists plain NIDs and does not announce
     * discovery, since kernels read the same list. To a node that knows it as a client, both are implied.
     */
    public PingInfo from(Nid sender) {
        return sender.isClient()
                ? new PingInfo(features | DISCOVERY, pid, sequence, rename(entries, nid -> nid.withPortOf(sender)))
                : this;
    }

    private static List<Entry> rename(List<Entry> entries, UnaryOperator<Nid> change) {
        return entries.stream()
                .map(entry -> new Entry(change.apply(entry.nid), entry.up))
                .toList();
    }

    private static List<Entry> decodeLarge(ByteBuffer from) {
        List<Entry> entries = new ArrayList<>();
        while (from.remaining() >= LARGE_ENTRY_PREFIX) {
            boolean up = from.getInt() != DOWN;
            byte[] address = new byte[4 + Byte.toUnsignedInt(from.get())];
            int type = Byte.toUnsignedInt(from.get());
            int number = Byte.toUnsignedInt(from.get()) << 8 | Byte.toUnsignedInt(from.get());
            check(address.length <= from.remaining(), "a large NID is cut off");
            from.get(address).position(Math.min(from.limit(), (from.position() + 3) & -4));
            entries.add(new Entry(Nid.of(address, Net.of(type, number)), up));
        }
        return entries;
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
