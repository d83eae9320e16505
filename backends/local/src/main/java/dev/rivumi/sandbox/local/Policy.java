package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole of what a sandbox may see and do, as one pure function to a command line. */
final class Policy {
    static final String GUEST = "/.rivumi/guest";

    /** Where the guest finds the cgroup's count of out-of-memory kills: the descriptor after those of the files. */
    static final String OOM_COUNTER = "/proc/self/fd/8";

    /** The descriptors under which the launcher passes the workspace's two folders on; overlay.h has them too. */
    static final int UPPER_FOLDER = 9;

    static final int LOWER_FOLDER = 10;

    private static final long SECRETS_BYTES = 4 << 20;

    private static final List<Map.Entry<String, String>> ETC = List.of(
            Map.entry(
                    "/etc/passwd",
                    "sandbox:x:1000:1000:Sandbox:" + Sandbox.HOME + ":/bin/sh\nnobody:x:65534:65534::/:/bin/false\n"),
            Map.entry("/etc/group", "sandbox:x:1000:\nnogroup:x:65534:\n"),
            Map.entry("/etc/hosts", "127.0.0.1 localhost sandbox\n::1 ip6-localhost\n"),
            Map.entry("/etc/gitconfig", "[user]\nname = Sandbox\nemail = sandbox@example.com\n"));

    /**
     * What is particular to one start.
     *
     * @param launcher a copy of the guest on the host, which prepares the process and then becomes bubblewrap
     * @param state the real path of the state folder
     * @param user who to become, if the JVM is root
     * @param cgroups the files that join the sandbox's cgroups
     * @param oomCounter the memory cgroup's file of events
     * @param layers the folders of its layers
     * @param marker a word by which the sandbox's processes are found
     */
    record Start(
            Path launcher,
            Path state,
            OptionalInt user,
            List<Path> cgroups,
            @Nullable Path oomCounter,
            List<Bind> layers,
            List<Bind> binds,
            String marker) {}

    private Policy() {}

    static List<String> commandLine(Host host, SandboxSpec spec, Start start) {
        List<String> line = new ArrayList<>();
        add(line, start.launcher().toString(), "launch");
        start.cgroups().forEach(file -> add(line, "--join", file.toString()));
        add(line, "--open", "/proc/self/exe");
        ETC.forEach(file -> add(line, "--text", file.getValue()));
        if (start.oomCounter() != null) {
            add(line, "--open", start.oomCounter().toString());
        }
        // Under root, bubblewrap's --uid alone would leave the sandbox root on the host.
        start.user().ifPresent(id -> add(line, "--user", Integer.toString(id)));
        // A mount may lie inside a layer, so layers come first.
        List<Bind> binds =
                Stream.concat(start.layers().stream(), start.binds().stream()).toList();
        List<String> sources = stage(line, binds);
        if (!start.layers().isEmpty()) {
            add(line, "--overlay-size", Long.toString(spec.diskBytes()));
        }
        for (int i = 0; i < start.layers().size(); i++) {
            add(
                    line,
                    binds.get(i).target().equals(Sandbox.WORKSPACE) ? "--tracked-overlay" : "--overlay",
                    sources.get(i));
        }

        add(line, "--", host.bwrap().toString());
        add(line, "--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts");
        add(line, "--unshare-cgroup-try", "--disable-userns", "--cap-drop", "ALL");
        add(line, "--uid", "1000", "--gid", "1000", "--hostname", "sandbox", "--clearenv");
        // As pid 1 the guest cannot be signalled from inside, and takes every process with it.
        add(line, "--as-pid-1", "--die-with-parent");

        for (String path : host.toolchain()) {
            add(line, "--ro-bind", path, path);
            hideState(line, start, new Bind(Path.of(path), path, false, Bind.Access.DIRECT));
        }
        host.links().forEach((link, target) -> add(line, "--symlink", target, link));
        int descriptor = 3;
        add(line, "--perms", "0555", "--file", Integer.toString(descriptor++), GUEST);
        for (Map.Entry<String, String> file : ETC) {
            add(line, "--perms", "0444", "--file", Integer.toString(descriptor++), file.getKey());
        }
        add(line, "--proc", "/proc", "--dev", "/dev");

        Stream.of("/dev/shm", "/tmp", Sandbox.HOME, Sandbox.WORKSPACE)
                .filter(folder -> binds.stream().noneMatch(bind -> bind.target().equals(folder)))
                .forEach(folder -> add(line, "--size", Long.toString(spec.diskBytes()), "--tmpfs", folder));
        add(line, "--perms", "0700", "--size", Long.toString(SECRETS_BYTES), "--tmpfs", Sandbox.SECRETS);

        for (int i = 0; i < binds.size(); i++) {
            Bind bind = binds.get(i);
            add(line, bind.writable() ? "--bind" : "--ro-bind", sources.get(i), bind.target());
            hideState(line, start, bind);
        }
        // Left writable, each of these could take half of the host's memory.
        add(line, "--remount-ro", "/dev", "--remount-ro", "/");

        add(line, "--chdir", "/", "--");
        line.addAll(guestCommand(start.marker()));
        return line;
    }

    /** Returns what the command lines of the launcher, bubblewrap and the guest all end with. */
    static List<String> guestCommand(String marker) {
        List<String> command = new ArrayList<>(Guest.serveCommand(GUEST));
        command.add(marker);
        return command;
    }

    /** Has the launcher stage what the sandbox's user cannot reach. Returns where bubblewrap finds each source. */
    private static List<String> stage(List<String> line, List<Bind> binds) {
        List<String> sources = new ArrayList<>();
        int staged = 0;
        for (Bind bind : binds) {
            Optional<String> option = bind.access().launcherOption();
            option.ifPresent(name -> add(line, name, bind.source().toString()));
            sources.add(
                    option.isPresent() ? "/dev/shm/" + staged++ : bind.source().toString());
        }
        return sources;
    }

    /** The state folder holds every owner's layers, and its mode keeps out only another user than the JVM's. */
    private static void hideState(List<String> line, Start start, Bind bind) {
        if (start.state().startsWith(bind.source()) && (start.user().isEmpty() || bind.access() == Bind.Access.LENT)) {
            String inside = Path.of(bind.target())
                    .resolve(bind.source().relativize(start.state()))
                    .toString();
            add(line, "--tmpfs", inside, "--remount-ro", inside);
        }
    }

    private static void add(List<String> line, String... words) {
        Collections.addAll(line, words);
    }
}
