package dev.rivumi.sandbox.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.local.BindMount.Access;
import dev.rivumi.sandbox.local.view.HidingMount;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The command line is the whole policy, so any change to it must show here. */
class LauncherArgumentsTest {
    private static final Path BWRAP = Path.of("/usr/bin/bwrap");
    private static final Path LAUNCHER = Path.of("/state/launcher");
    private static final SandboxSpec SPEC = SandboxSpec.builder()
            .diskBytes(8_000_000)
            .variable("NOT_ON_THE_COMMAND_LINE", "1")
            .build();

    private static final String FILES = """
            --text|<settings/>
            --open|/proc/self/exe
            --text|sandbox:x:1000:1000:Sandbox:/home/sandbox:/bin/sh\\nnobody:x:65534:65534::/:/bin/false\\n
            --text|sandbox:x:1000:\\nnogroup:x:65534:\\n
            --text|127.0.0.1 localhost sandbox\\n::1 ip6-localhost\\n
            --text|[user]\\nname = Sandbox\\nemail = sandbox@example.com\\n
            --open|/etc/services
            """;

    private static final String ROOT_FOLDER = """
            --|/usr/bin/bwrap
            --unshare-user|--unshare-pid|--unshare-net|--unshare-ipc|--unshare-uts|--unshare-cgroup-try
            --disable-userns|--cap-drop|ALL
            --uid|1000|--gid|1000|--hostname|sandbox|--clearenv
            --as-pid-1|--die-with-parent
            --dev|/dev|--proc|/proc
            --ro-bind|/usr|/usr
            --tmpfs|/usr/src
            --ro-bind-data|%d|/usr/maven/conf/settings.xml
            --ro-bind|/etc/alternatives|/etc/alternatives
            --symlink|usr/bin|/bin
            --perms|0555|--file|%d|/.rivumi/guest
            --perms|0444|--file|%d|/etc/passwd
            --perms|0444|--file|%d|/etc/group
            --perms|0444|--file|%d|/etc/hosts
            --perms|0444|--file|%d|/etc/gitconfig
            --perms|0444|--file|%d|/etc/services
            --size|8000000|--tmpfs|/dev/shm
            --size|8000000|--tmpfs|/tmp
            --size|8000000|--tmpfs|/home/sandbox
            """;

    private static final String END = """
            --remount-ro|/dev|--remount-ro|/
            --chdir|/|--|/.rivumi/guest|serve|MARKER
            """;

    @Test
    void anOrdinaryUserWithoutCgroups() {
        LauncherArguments.Start start = new LauncherArguments.Start(
                LAUNCHER, OptionalInt.empty(), List.of(), null, List.of(), root(), "MARKER");

        assertThat(LauncherArguments.commandLine(BWRAP, SPEC, start))
                .isEqualTo(words("/state/launcher|launch\n" + FILES + rootFolder(11) + """
                        --size|8000000|--tmpfs|/workspace
                        --perms|0700|--size|4194304|--tmpfs|/run/rivumi
                        --remount-ro|/usr/src
                        """ + END));
    }

    @Test
    void rootWithCgroupsAndEveryKindOfMount() {
        LauncherArguments.Start start = new LauncherArguments.Start(
                LAUNCHER,
                OptionalInt.of(61000),
                List.of(Path.of("/cg/cgroup.procs")),
                Path.of("/cg/memory.events"),
                List.of(),
                root(
                        part(new BindMount(Path.of("/private/jdk"), "/opt/jdk", false, Access.SHARED)),
                        part(new BindMount(Path.of("/srv/a tool"), "/usr/src", false, Access.DIRECT)),
                        part(new BindMount(Path.of("/repo"), "/workspace", true, Access.LENT_WRITABLE)),
                        part(new BindMount(Path.of("/repo/.git"), "/workspace/.git", false, Access.LENT))),
                "MARKER");

        assertThat(LauncherArguments.commandLine(BWRAP, SPEC, start))
                .isEqualTo(words("""
                        /state/launcher|launch|--join|/cg/cgroup.procs|--open|/cg/memory.events|--user|61000
                        """ + FILES + """
                        --share|/private/jdk|--lend-writable|/repo|--lend|/repo/.git
                        """ + rootFolder(12) + """
                        --perms|0700|--size|4194304|--tmpfs|/run/rivumi
                        --ro-bind|/dev/shm/0|/opt/jdk
                        --ro-bind|/srv/a tool|/usr/src
                        --bind|/dev/shm/1|/workspace
                        --ro-bind|/dev/shm/2|/workspace/.git
                        """ + END));
    }

    @Test
    void rootWithLayersAndAMountThatHoldsTheStateFolder() {
        LauncherArguments.Start start = new LauncherArguments.Start(
                LAUNCHER,
                OptionalInt.of(61000),
                List.of(),
                null,
                List.of(
                        new BindMount(Path.of("/var/state/layers/0"), "/workspace", true, Access.SHARED),
                        new BindMount(Path.of("/var/state/layers/1"), "/home/sandbox", true, Access.SHARED)),
                root(part(
                        new BindMount(Path.of("/var"), "/workspace/var", false, Access.LENT),
                        new HidingMount(Path.of("/workspace/var/state"), null))),
                "MARKER");

        assertThat(LauncherArguments.commandLine(BWRAP, SPEC, start))
                .isEqualTo(words("/state/launcher|launch|--user|61000\n" + FILES + """
                        --overlay-size|8000000
                        --share|/var/state/layers/0|--tracked-overlay|/dev/shm/0
                        --share|/var/state/layers/1|--overlay|/dev/shm/1
                        --lend|/var
                        """
                        + rootFolder(11).replace("--size|8000000|--tmpfs|/home/sandbox\n", "") + """
                        --perms|0700|--size|4194304|--tmpfs|/run/rivumi
                        --bind|/dev/shm/0|/workspace
                        --bind|/dev/shm/1|/home/sandbox
                        --ro-bind|/dev/shm/2|/workspace/var
                        --tmpfs|/workspace/var/state
                        --remount-ro|/usr/src|--remount-ro|/workspace/var/state
                        """ + END));
    }

    private static SandboxRoot root(SandboxRoot.Part... mounts) {
        SandboxRoot.Part usr = part(
                BindMount.ofSystem(Path.of("/usr"), Path.of("/usr")),
                new HidingMount(Path.of("/usr/src"), null),
                new HidingMount(Path.of("/usr/maven/conf/settings.xml"), "<settings/>"));
        Path alternatives = Path.of("/etc/alternatives");
        return new SandboxRoot(
                List.of(usr, part(BindMount.ofSystem(alternatives, alternatives))),
                List.of(Path.of("/etc/services")),
                new TreeMap<>(Map.of("/bin", "usr/bin")),
                List.of(mounts));
    }

    private static SandboxRoot.Part part(BindMount bind, HidingMount... covers) {
        return new SandboxRoot.Part(bind, List.of(covers));
    }

    private static String rootFolder(int firstDescriptor) {
        return ROOT_FOLDER.formatted(
                IntStream.range(firstDescriptor, firstDescriptor + 7).boxed().toArray());
    }

    private static List<String> words(String table) {
        return List.of(table.strip().split("[|\n]", -1)).stream()
                .map(word -> word.replace("\\n", "\n"))
                .toList();
    }
}
