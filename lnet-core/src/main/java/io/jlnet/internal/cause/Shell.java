package io.jlnet.internal.cause;

/** Writes the commands that a fix suggests, which a person may paste into a shell. */
public final class Shell {
    private Shell() {}

    /** Returns a name as one word of a shell command, whatever is in it. */
    public static String quote(String name) {
        return name.matches("[A-Za-z0-9_@%+:,./-]+") ? name : "'" + name.replace("'", "'\\''") + "'";
    }
}
