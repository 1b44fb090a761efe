package io.jlnet.internal.access;

/** What an RPC client reads from its options. */
public record ClientSettings(int maxBodyBytes) {}
