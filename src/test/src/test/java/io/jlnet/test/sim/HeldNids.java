package io.jlnet.test.sim;

import io.jlnet.lnet.Nid;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds every client's NID that the product's objects still refer to. */
final class HeldNids {
    private record Reference(Object to, String field) {}

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final ArrayDeque<Reference> queue = new ArrayDeque<>();
    private final Map<Nid, String> found = new TreeMap<>();

    private HeldNids() {}

    /** Returns each with a field that leads to it. */
    static Map<Nid, String> ofClients(Object... roots) {
        HeldNids search = new HeldNids();
        search.add(roots, "root");
        while (!search.queue.isEmpty()) {
            search.visit(search.queue.remove());
        }
        return search.found;
    }

    private void add(Object object, String field) {
        if (object != null && seen.add(object)) {
            queue.add(new Reference(object, field));
        }
    }

    private void visit(Reference reference) {
        String field = reference.field;
        if (reference.to instanceof Nid nid) {
            if (nid.isClient()) {
                found.putIfAbsent(nid, field);
            }
        } else if (reference.to instanceof Object[] array) {
            Arrays.stream(array).forEach(each -> add(each, field));
        } else if (reference.to instanceof Map<?, ?> map) {
            add(map.keySet().toArray(), field);
            add(map.values().toArray(), field);
        } else if (reference.to instanceof Collection<?> all
                && all.getClass().getName().startsWith("java.")) {
            add(all.toArray(), field);
        } else {
            for (Class<?> type = reference.to.getClass(); isProduct(type); type = type.getSuperclass()) {
                for (Field each : type.getDeclaredFields()) {
                    if (!each.getType().isPrimitive() && !Modifier.isStatic(each.getModifiers())) {
                        add(read(each, reference.to), type.getSimpleName() + "." + each.getName());
                    }
                }
            }
        }
    }

    /** The simulator and its fakes lead to the other nodes. */
    private static boolean isProduct(Class<?> type) {
        String name = type.getName();
        return name.startsWith("io.jlnet.") && !name.startsWith("io.jlnet.test.") && !name.contains(".Fake");
    }

    private static Object read(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
        }
    }
}
