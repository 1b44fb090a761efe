package io.jlnet.internal.access;

import java.util.List;

/** What an RPC client reads from its options. */
public record ClientSettings<I>(List<I> interceptors, int maxBodyBytes) {}
