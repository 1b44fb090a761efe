package io.jlnet.internal.runtime.jvm;

/**
 * Runs the static initialisers that traffic or a failure would be the first to need. One that runs out of memory leaves
 * its class unusable for the life of the process, to new nodes too.
 */
public final class Preload {
    private static final String ROOT = Preload.class.getPackageName().replace("internal.runtime.jvm", "");

    private Preload() {}

    /** For classes of this module, named from the library's top package down. */
    public static void initialize(String names) {
        initialize(ROOT, Preload.class, names);
    }

    /** Takes the names of classes from one's package down, with white space between them. Nested ones are included. */
    public static void initialize(Class<?> anchor, String names) {
        initialize(anchor.getPackageName() + ".", anchor, names);
    }

    private static void initialize(String prefix, Class<?> anchor, String names) {
        for (String name : names.strip().split("\\s+", -1)) {
            try {
                Class<?> outer = Class.forName(prefix + name, false, anchor.getClassLoader());
                for (Class<?> member : outer.getNestMembers()) {
                    Class.forName(member.getName(), true, member.getClassLoader());
                }
            } catch (ClassNotFoundException e) {
                // A tool has renamed it, and it is loaded at its first use.
            }
        }
    }
}
