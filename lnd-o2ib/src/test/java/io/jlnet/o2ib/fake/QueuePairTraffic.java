package io.jlnet.o2ib.fake;

/** The work that one queue pair has carried out. */
public record QueuePairTraffic(
        int number, long sends, long receives, long writes, long bytesWritten, long binds, long invalidations) {}
