package io.jlnet.internal.rpc.wire;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The header of an RPC message, reusable. It is little-endian on the wire, and the body follows it. */
public final class RpcHeader {
    public static final int REQUEST_PORTAL = 61;
    public static final int REPLY_PORTAL = 62;
    public static final int BULK_PORTAL = 63;

    /** What this side says that it understands, in each request and reply. 0.1.0 has revision 0. */
    public static final int REVISION = 1;

    public static final int SIZE = 72;
    public static final int MAX_BODY = 16 << 10;

    public static final int REQUEST = 1;
    public static final int REPLY = 2;
    public static final int CANCEL = 3;
    /** The CRC32C of a chunk that the server has pulled. */
    public static final int CHECKSUM = 4;

    /** A closed server's last message to a session; see {@link Goaway}. */
    public static final int GOAWAY = 5;
    /** More of a source that is still arriving can be pulled: as many bytes from its start as the bulk length says. */
    public static final int READY = 8;
    /** The same count in a request. Without it, all of the source is ready. */
    public static final int READY_FIELD = 12;
    /** The server has a reply that is too large for a message. */
    public static final int OFFER = 6;
    /** The client has exposed room for the reply that was offered. */
    public static final int ACCEPT = 7;

    /** An optional field of a request that has a source too. */
    public static final int SINK_LENGTH = 1;
    /** An optional field of a request whose body is too large for a message. */
    public static final int BODY_LENGTH = 2;
    /** A code of TOO_LARGE: the call has run. */
    public static final int OF_REPLY = 5;

    /** The server has parked the call, and will repeat its answer unasked. */
    public static final int PARKED = 9;
    /** The call id of a request that only stands in for the resends of a session's parked calls. */
    public static final long KEEPALIVE = 0;
    /** An empty optional field of a reply: the server holds this answer until a CANCEL comes. */
    public static final int ACKNOWLEDGE = 16;

    /** A code of BUSY: the server has no room for the call, or had none until nearly its deadline. */
    public static final int OVERLOADED = 1;
    /** A code of BUSY. */
    public static final int CLOSING = 2;
    /** A code of BUSY and TRY_AGAIN: the call should wait at the client, and be resent as a new one. */
    public static final int HOLD_BACK = 3;
    /** A code of ABANDONED. */
    public static final int CLIENT_SILENT = 4;

    public static final int HAS_SOURCE = 1;
    public static final int HAS_SINK = 2;
    public static final int CHECKSUMS = 4;
    public static final int HAS_METADATA = 32;

    /** LNet's offsets have 32 bits, so bulk is exposed in windows, each with match bits of its own. */
    public static final long WINDOW = 1L << 31;

    public static final int WINDOW_BITS = 16;

    private static final int MAGIC = 0x4350524a;
    private static final int VERSION = 1;
    private static final int KNOWN_FLAGS = HAS_METADATA | HAS_SOURCE | HAS_SINK | CHECKSUMS;
    private static final int AT_VERSION = 4;
    private static final int AT_KIND = 5;
    private static final int AT_FLAGS = 6;
    private static final int AT_STATUS = 7;
    private static final int AT_CLIENT = 8;
    private static final int AT_INCARNATION = 16;
    private static final int AT_CALL = 24;
    private static final int AT_WATERMARK = 32;
    private static final int AT_MICROS_LEFT = 40;
    private static final int AT_BULK_KEY = 48;
    private static final int AT_BULK_LENGTH = 56;
    private static final int AT_CODE = 64;
    private static final int AT_HEADER_SIZE = 68;

    public int kind;
    public int flags;
    public ReplyStatus status = ReplyStatus.OK;
    public long client;
    public long incarnation;
    public long call;
    /** The client has ended every call below this one. */
    public long watermark;

    public long microsLeft;
    /** The match bits of the first window; in a checksum, the chunk's offset. */
    public long bulkKey;

    public long bulkLength;
    /** The operation, a service's error code, the detail of another status, or a checksum. */
    public int code;
    /** The sender's, in a request or a reply. */
    public int revision;

    public final OptionalFields fields = new OptionalFields();
    /** A request's. It follows the optional fields, and is not counted in the header size on the wire. */
    public Metadata metadata = Metadata.NONE;
    /** Where the body begins, after {@link #decode}. */
    public int headerSize = SIZE;

    /** Begins a new message. */
    public RpcHeader reset(int newKind, long newClient, long newIncarnation, long newCall) {
        kind = newKind;
        client = newClient;
        incarnation = newIncarnation;
        call = newCall;
        flags = 0;
        status = ReplyStatus.OK;
        watermark = 0;
        microsLeft = 0;
        bulkKey = 0;
        bulkLength = 0;
        code = 0;
        revision = 0;
        fields.clear();
        metadata = Metadata.NONE;
        return this;
    }

    /** Call once the other flags are set. */
    public void metadata(Metadata entries) {
        metadata = entries;
        flags |= entries.isEmpty() ? 0 : HAS_METADATA;
    }

    /** Writes it at the start of a little-endian buffer. */
    public void encode(ByteBuffer to) {
        to.putInt(0, MAGIC)
                .put(AT_VERSION, (byte) VERSION)
                .put(AT_KIND, (byte) kind)
                .put(AT_FLAGS, (byte) flags)
                .put(AT_STATUS, (byte) (kind == REQUEST ? revision : status.code))
                .putLong(AT_CLIENT, client)
                .putLong(AT_INCARNATION, incarnation)
                .putLong(AT_CALL, call)
                .putLong(AT_WATERMARK, kind == REPLY ? revision : watermark)
                .putLong(AT_MICROS_LEFT, microsLeft)
                .putLong(AT_BULK_KEY, bulkKey)
                .putLong(AT_BULK_LENGTH, bulkLength)
                .putInt(AT_CODE, code)
                .putInt(AT_HEADER_SIZE, SIZE + fields.size());
        fields.encode(to, SIZE);
        if (metadata != Metadata.NONE) {
            metadata.write(to, SIZE + fields.size());
        }
    }

    /** Reads a message of a given length from a little-endian buffer, and returns false if it is not one of ours. */
    public boolean decode(ByteBuffer from, int at, int length) {
        if (length < SIZE || from.getInt(at) != MAGIC || from.get(at + AT_VERSION) != VERSION) {
            return false;
        }
        kind = from.get(at + AT_KIND);
        flags = Byte.toUnsignedInt(from.get(at + AT_FLAGS));
        int statusByte = Byte.toUnsignedInt(from.get(at + AT_STATUS));
        status = kind == REQUEST ? ReplyStatus.OK : ReplyStatus.of(statusByte);
        client = from.getLong(at + AT_CLIENT);
        incarnation = from.getLong(at + AT_INCARNATION);
        call = from.getLong(at + AT_CALL);
        watermark = from.getLong(at + AT_WATERMARK);
        microsLeft = from.getLong(at + AT_MICROS_LEFT);
        bulkKey = from.getLong(at + AT_BULK_KEY);
        bulkLength = from.getLong(at + AT_BULK_LENGTH);
        code = from.getInt(at + AT_CODE);
        headerSize = from.getInt(at + AT_HEADER_SIZE);
        revision = kind == REQUEST ? statusByte : 0;
        if (kind == REPLY) {
            revision = (int) (watermark & 0xff);
            watermark = 0;
        }
        if (headerSize < SIZE || headerSize > length) {
            return false;
        }
        fields.decode(from, at + SIZE, headerSize - SIZE);
        Metadata read = kind == REQUEST && has(HAS_METADATA)
                ? Metadata.read(from, at + headerSize, length - headerSize)
                : Metadata.NONE;
        if (read == null) {
            return false;
        }
        metadata = read;
        headerSize += read.size();
        return (flags & ~KNOWN_FLAGS) == 0
                && length - headerSize <= (kind == REQUEST && hasLargeBody() ? 0 : MAX_BODY)
                && (call | watermark | microsLeft | bulkLength) >= 0;
    }

    /** Returns whether a request's body is in its bulk, and so not in its message. */
    public boolean hasLargeBody() {
        return fields.getLong(BODY_LENGTH, 0) > MAX_BODY;
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** Returns the match bits of a service: the 64-bit FNV-1a hash of its name. */
    public static long serviceBits(String name) {
        long hash = 0xcbf29ce484222325L;
        for (byte next : name.getBytes(StandardCharsets.UTF_8)) {
            hash = (hash ^ Byte.toUnsignedInt(next)) * 0x100000001b3L;
        }
        return hash;
    }

    /** Returns the header data of a request: enough to refuse it without having seen its payload. */
    public static long returnAddress(int replyBits, long call, boolean namesIncarnation) {
        return (long) replyBits << 32 | shortId(call) << 1 | (namesIncarnation ? 1 : 0);
    }

    /** Returns what a reply echoes, in the place where a request has its bulk key. */
    public long returnAddress() {
        return bulkKey;
    }

    public void returnAddress(long address) {
        bulkKey = address;
    }

    public static long replyBitsOf(long returnAddress) {
        return returnAddress >>> 32;
    }

    public static long shortIdOf(long returnAddress) {
        return shortId(returnAddress >>> 1);
    }

    public static boolean namedIncarnation(long returnAddress) {
        return (returnAddress & 1) != 0;
    }

    /** Returns the part of a call id that a return address holds. */
    public static long shortId(long call) {
        return call & Integer.MAX_VALUE;
    }
}
