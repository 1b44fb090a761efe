package io.jlnet.cli.internal.command;

/** The options of the commands that read or write files. */
final class FileOptions {
    static final Option ALL =
            new Option("all", "", "Start as the lnet module would, from the options in /etc/modprobe.d.").or("-a");
    static final Option CONFIG =
            new Option("config", "FILE", "Start from this file, or this folder of modprobe files, instead.");
    static final Option BACKUP =
            new Option("backup", "", "Leave out the NIDs that interfaces imply, to fit other hosts too.").or("-b");
    static final Option DRY_RUN = new Option("dry-run", "", "Only show the difference.");
    static final Option WAIT =
            new Option("wait", "SECONDS", "How long to wait for the file's interfaces, as at boot (0).");

    static final Option[] IMPORT = {
        WAIT,
        new Option("add", "", "Add what the file says (the default).").or("-a"),
        new Option("del", "", "Delete what it names.").or("-d"),
        new Option("show", "", "Show what it names.").or("-s"),
        new Option("exec", "", "Run its ping and discover entries.").or("-e")
    };

    static final String READ = "An lnet.conf, modprobe's options or an lnet_routes.conf; - is the standard input.";
    static final String WRITTEN = "Replaced only once all is written.";

    private FileOptions() {}
}
