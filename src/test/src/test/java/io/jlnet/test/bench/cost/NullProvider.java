package io.jlnet.test.bench.cost;

import io.jlnet.o2ib.internal.jnr.NativeVerbs;
import io.jlnet.o2ib.internal.jnr.bound.Shim;
import io.jlnet.o2ib.internal.verbs.Verbs;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.LongAdder;
import jnr.ffi.LibraryLoader;

/** The stand-in for libibverbs and librdmacm in src/test/null-verbs. */
final class NullProvider {
    /** What only the stand-in has. */
    public interface Gauges {
        long null_connections_made();

        long null_pinned_bytes();
    }

    static final Gauges GAUGES = loadGauges();

    private NullProvider() {}

    private static Gauges loadGauges() {
        try {
            Gauges gauges = LibraryLoader.create(Gauges.class).failImmediately().load("libibverbs.so.1");
            gauges.null_pinned_bytes();
            return gauges;
        } catch (UnsatisfiedLinkError e) {
            throw new IllegalStateException(
                    "run `make -C src/test/null-verbs`, and set LD_LIBRARY_PATH to src/test/target/null-verbs", e);
        }
    }

    /** As {@link NativeVerbs#open}, but for its look at /dev/infiniband, which the stand-in has no use for. */
    static Verbs open() {
        try {
            Method load = part("Libraries").getDeclaredMethod("get");
            load.setAccessible(true);
            Object libraries = load.invoke(null);
            return (Verbs) make(
                    NativeVerbs.class, libraries, make(part("Waiter"), libraries), make(part("Waiter"), libraries));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot open the native verbs", e);
        }
    }

    /** As {@link #open}, and counts each call from Java into the shim. That is slow, and allocates. */
    static Verbs openCounting(LongAdder calls) {
        Verbs verbs = open();
        try {
            Field field = NativeVerbs.class.getDeclaredField("shim");
            field.setAccessible(true);
            Object shim = field.get(verbs);
            InvocationHandler counter = (proxy, method, arguments) -> {
                calls.increment();
                return method.invoke(shim, arguments);
            };
            field.set(verbs, Proxy.newProxyInstance(Shim.class.getClassLoader(), new Class<?>[] {Shim.class}, counter));
            return verbs;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot count the native calls", e);
        }
    }

    private static Class<?> part(String name) throws ClassNotFoundException {
        return Class.forName(NativeVerbs.class.getPackageName() + "." + name);
    }

    private static Object make(Class<?> type, Object... arguments) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        return constructor.newInstance(arguments);
    }
}
