package io.jlnet.internal.selftest.traffic;

import io.jlnet.lnet.Nid;

/** A server of a test. */
public record Destination(Nid nid, int pid) {}
