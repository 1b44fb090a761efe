package io.jlnet.internal.access;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Holds, for an API class, the function that reads its private state. Thread-safe. */
public final class Accessors {
    private static final Map<Class<?>, Function<?, ?>> BY_CLASS = new ConcurrentHashMap<>();

    private Accessors() {}

    /** For the static initialiser of that class. */
    public static <T> void register(Class<T> owner, Function<T, ?> accessor) {
        BY_CLASS.put(owner, accessor);
    }

    /** Returns the function that a class has registered. */
    @SuppressWarnings("unchecked") // Each has one caller, which knows its result.
    public static <T, R> Function<T, R> of(Class<T> owner) {
        try {
            Class.forName(owner.getName(), true, owner.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
        return (Function<T, R>) requireNonNull(BY_CLASS.get(owner));
    }
}
