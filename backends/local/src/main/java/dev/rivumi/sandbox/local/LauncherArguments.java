package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.local.view.HidingMount;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole of what a sandbox may see and do, as one pure function to a command line. */
final class LauncherArguments {
    static final String GUEST = "/.rivumi/guest";

    /** The descriptors under which the launcher passes the workspace's two folders on; overlay.h has them too. */
    static final int UPPER_FOLDER = 9;

    static final int LOWER_FOLDER = 10;

    /** The launcher passes files on under the descriptors from here. */
    private static final int FIRST_FILE = LOWER_FOLDER + 1;

    /** Where the guest finds the cgroup's count of out-of-memory kills. */
    static final String OOM_COUNTER = "/proc/self/fd/" + FIRST_FILE;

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
     * @param user who to become, if the JVM is root
     * @param cgroups the files that join the sandbox's cgroups
     * @param oomCounter the memory cgroup's file of events
     * @param layers the folders of its layers
     * @param marker a word by which the sandbox's processes are found
     */
    record Start(
            Path launcher,
            OptionalInt user,
            List<Path> cgroups,
            @Nullable Path oomCounter,
            List<BindMount> layers,
            SandboxRoot root,
            String marker) {}

    private final List<String> launcher = new ArrayList<>();
    private final List<String> bubblewrap = new ArrayList<>();
    private final List<Path> emptyFolders = new ArrayList<>();
    private int nextFile = FIRST_FILE;
    private int nextStaged;

    private LauncherArguments() {}

    static List<String> commandLine(Path bwrap, SandboxSpec spec, Start start) {
        LauncherArguments arguments = new LauncherArguments();
        arguments.isolate(start);
        arguments.showSystem(start.root());
        arguments.showOwnFolders(spec, start);
        arguments.seal();
        return Stream.of(
                        List.of(start.launcher().toString(), "launch"),
                        arguments.launcher,
                        List.of("--", bwrap.toString()),
                        arguments.bubblewrap,
                        List.of("--chdir", "/", "--"),
                        guestCommand(start.marker()))
                .flatMap(List::stream)
                .toList();
    }

    /** Returns what the command lines of the launcher, bubblewrap and the guest all end with. */
    static List<String> guestCommand(String marker) {
        List<String> command = new ArrayList<>(Guest.serveCommand(GUEST));
        command.add(marker);
        return command;
    }

    private void isolate(Start start) {
        start.cgroups().forEach(file -> addForLauncher("--join", file.toString()));
        if (start.oomCounter() != null) {
            pass("--open", start.oomCounter().toString());
        }
        // Under root, bubblewrap's --uid alone would leave the sandbox root on the host.
        start.user().ifPresent(id -> addForLauncher("--user", Integer.toString(id)));
        add("--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts");
        add("--unshare-cgroup-try", "--disable-userns", "--cap-drop", "ALL");
        add("--uid", "1000", "--gid", "1000", "--hostname", "sandbox", "--clearenv");
        // As pid 1 the guest cannot be signalled from inside, and takes every process with it.
        add("--as-pid-1", "--die-with-parent");
    }

    private void showSystem(SandboxRoot root) {
        // First, since bubblewrap reads the whole table of mounts again for each device.
        add("--dev", "/dev", "--proc", "/proc");
        root.system().forEach(this::mount);
        root.links().forEach((link, target) -> add("--symlink", target, link));
        add("--perms", "0555", "--file", pass("--open", "/proc/self/exe"), GUEST);
        ETC.forEach(file -> add("--perms", "0444", "--file", pass("--text", file.getValue()), file.getKey()));
        root.files().stream()
                .map(Path::toString)
                .forEach(file -> add("--perms", "0444", "--file", pass("--open", file), file));
    }

    private void showOwnFolders(SandboxSpec spec, Start start) {
        String size = Long.toString(spec.diskBytes());
        List<String> given = Stream.concat(
                        start.layers().stream(), start.root().mounts().stream().map(SandboxRoot.Part::bind))
                .map(BindMount::target)
                .toList();
        Stream.of("/dev/shm", "/tmp", Sandbox.HOME, Sandbox.WORKSPACE)
                .filter(folder -> !given.contains(folder))
                .forEach(folder -> add("--size", size, "--tmpfs", folder));
        add("--perms", "0700", "--size", Long.toString(SECRETS_BYTES), "--tmpfs", Sandbox.SECRETS);

        // A mount may lie inside a layer, so layers come first.
        if (!start.layers().isEmpty()) {
            addForLauncher("--overlay-size", size);
        }
        for (BindMount layer : start.layers()) {
            String source = stage(layer);
            addForLauncher(layer.target().equals(Sandbox.WORKSPACE) ? "--tracked-overlay" : "--overlay", source);
            add("--bind", source, layer.target());
        }
        start.root().mounts().forEach(this::mount);
    }

    /** Left writable, each of these could take half of the host's memory. Until now, mount points were made in them. */
    private void seal() {
        emptyFolders.forEach(folder -> add("--remount-ro", folder.toString()));
        add("--remount-ro", "/dev", "--remount-ro", "/");
    }

    private void mount(SandboxRoot.Part part) {
        BindMount bind = part.bind();
        add(bind.writable() ? "--bind" : "--ro-bind", stage(bind), bind.target());
        emptyFolders.removeIf(folder -> folder.startsWith(bind.target()));
        for (HidingMount cover : part.covers()) {
            if (cover.text() == null) {
                add("--tmpfs", cover.target().toString());
                emptyFolders.add(cover.target());
            } else {
                add(
                        "--ro-bind-data",
                        pass("--text", cover.text()),
                        cover.target().toString());
            }
        }
    }

    /** Has the launcher stage what the sandbox's user cannot reach. Returns where bubblewrap finds the source. */
    private String stage(BindMount bind) {
        String source = bind.source().toString();
        switch (bind.access()) {
            case DIRECT -> {
                return source;
            }
            case SHARED -> addForLauncher("--share", source);
            case LENT -> addForLauncher("--lend", source);
            case LENT_WRITABLE -> addForLauncher("--lend-writable", source);
        }
        return "/dev/shm/" + nextStaged++;
    }

    /** Has the launcher pass a file on, and returns its descriptor. */
    private String pass(String option, String value) {
        addForLauncher(option, value);
        return Integer.toString(nextFile++);
    }

    private void addForLauncher(String option, String value) {
        Collections.addAll(launcher, option, value);
    }

    private void add(String... words) {
        Collections.addAll(bubblewrap, words);
    }
}
