package io.jlnet.o2ib.internal.wire;

import java.util.Arrays;

/** The fragments that a peer has advertised, and how far they are filled. Reusable. */
public final class RemoteSink {
    private long[] addresses = new long[1];
    private long[] lengths = new long[1];
    private int key;
    private int count;
    private int current;
    private long total;

    void reset(int remoteKey) {
        key = remoteKey;
        count = 0;
        current = 0;
        total = 0;
    }

    void add(long address, long length) {
        if (length == 0) {
            return;
        }
        if (count == addresses.length) {
            addresses = Arrays.copyOf(addresses, Layout.MAX_FRAGMENTS);
            lengths = Arrays.copyOf(lengths, Layout.MAX_FRAGMENTS);
        }
        addresses[count] = address;
        lengths[count++] = length;
        total += length;
    }

    public int key() {
        return key;
    }

    /** Returns the sum of the lengths as advertised. */
    public long total() {
        return total;
    }

    /** Returns where the next byte goes. */
    public long address() {
        return addresses[current];
    }

    /** Returns how many bytes fit there. */
    public long room() {
        return lengths[current];
    }

    public void fill(int bytes) {
        addresses[current] += bytes;
        lengths[current] -= bytes;
        if (lengths[current] == 0) {
            current++;
        }
    }
}
