package dev.rivumi.sandbox.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.local.Bind.Access;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The command line is the whole policy, so any change to it must show here. */
class PolicyTest {
    private static final Host HOST = new Host(
            Path.of("/usr/bin/bwrap"), List.of("/usr", "/etc/alternatives"), new TreeMap<>(Map.of("/bin", "usr/bin")));
    private static final SandboxSpec SPEC = SandboxSpec.builder()
            .diskBytes(8_000_000)
            .variable("NOT_ON_THE_COMMAND_LINE", "1")
            .build();

    private static final String FILES = """
            --open|/proc/self/exe
            --text|sandbox:x:1000:1000:Sandbox:/home/sandbox:/bin/sh\\nnobody:x:65534:65534::/:/bin/false\\n
            --text|sandbox:x:1000:\\nnogroup:x:65534:\\n
            --text|127.0.0.1 localhost sandbox\\n::1 ip6-localhost\\n
            --text|[user]\\nname = Sandbox\\nemail = sandbox@example.com\\n
            """;

    private static final String ROOT_FOLDER = """
            --|/usr/bin/bwrap
            --unshare-user|--unshare-pid|--unshare-net|--unshare-ipc|--unshare-uts|--unshare-cgroup-try
            --disable-userns|--cap-drop|ALL
            --uid|1000|--gid|1000|--hostname|sandbox|--clearenv
            --as-pid-1|--die-with-parent
            --ro-bind|/usr|/usr
            --ro-bind|/etc/alternatives|/etc/alternatives
            --symlink|usr/bin|/bin
            --perms|0555|--file|3|/.rivumi/guest
            --perms|0444|--file|4|/etc/passwd
            --perms|0444|--file|5|/etc/group
            --perms|0444|--file|6|/etc/hosts
            --perms|0444|--file|7|/etc/gitconfig
            --proc|/proc|--dev|/dev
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
        Policy.Start start = new Policy.Start(
                Path.of("/state/launcher"),
                Path.of("/state"),
                OptionalInt.empty(),
                List.of(),
                null,
                List.of(),
                List.of(),
                "MARKER");

        assertThat(Policy.commandLine(HOST, SPEC, start))
                .isEqualTo(words("/state/launcher|launch\n" + FILES + ROOT_FOLDER + """
                        --size|8000000|--tmpfs|/workspace
                        --perms|0700|--size|4194304|--tmpfs|/run/rivumi
                        """ + END));
    }

    @Test
    void rootWithCgroupsAndEveryKindOfMount() {
        Policy.Start start = new Policy.Start(
                Path.of("/state/launcher"),
                Path.of("/state"),
                OptionalInt.of(61000),
                List.of(Path.of("/cg/cgroup.procs")),
                Path.of("/cg/memory.events"),
                List.of(),
                List.of(
                        new Bind(Path.of("/private/jdk"), "/opt/jdk", false, Access.SHARED),
                        new Bind(Path.of("/srv/a tool"), "/opt/tool", false, Access.DIRECT),
                        new Bind(Path.of("/repo"), "/workspace", true, Access.LENT_WRITABLE),
                        new Bind(Path.of("/repo/.git"), "/workspace/.git", false, Access.LENT)),
                "MARKER");

        assertThat(Policy.commandLine(HOST, SPEC, start))
                .isEqualTo(words(
                        "/state/launcher|launch|--join|/cg/cgroup.procs\n" + FILES + """
                        --open|/cg/memory.events
                        --user|61000
                        --share|/private/jdk|--lend-writable|/repo|--lend|/repo/.git
                        """ + ROOT_FOLDER + """
                        --perms|0700|--size|4194304|--tmpfs|/run/rivumi
                        --ro-bind|/dev/shm/0|/opt/jdk
                        --ro-bind|/srv/a tool|/opt/tool
                        --bind|/dev/shm/1|/workspace
                        --ro-bind|/dev/shm/2|/workspace/.git
                        """ + END));
    }

    @Test
    void rootWithLayersAndAMountThatHoldsTheStateFolder() {
        Policy.Start start = new Policy.Start(
                Path.of("/var/state/launcher"),
                Path.of("/var/state"),
                OptionalInt.of(61000),
                List.of(),
                null,
                List.of(
                        new Bind(Path.of("/var/state/layers/0"), "/workspace", true, Access.SHARED),
                        new Bind(Path.of("/var/state/layers/1"), "/home/sandbox", true, Access.SHARED)),
                List.of(new Bind(Path.of("/var"), "/workspace/var", false, Access.LENT)),
                "MARKER");

        assertThat(Policy.commandLine(HOST, SPEC, start))
                .isEqualTo(words("/var/state/launcher|launch\n" + FILES + """
                        --user|61000
                        --share|/var/state/layers/0|--share|/var/state/layers/1|--lend|/var
                        --overlay-size|8000000|--tracked-overlay|/dev/shm/0|--overlay|/dev/shm/1
                        """
                        + ROOT_FOLDER.replace("--size|8000000|--tmpfs|/home/sandbox\n", "") + """
                        --perms|0700|--size|4194304|--tmpfs|/run/rivumi
                        --bind|/dev/shm/0|/workspace
                        --bind|/dev/shm/1|/home/sandbox
                        --ro-bind|/dev/shm/2|/workspace/var
                        --tmpfs|/workspace/var/state|--remount-ro|/workspace/var/state
                        """ + END));
    }

    private static List<String> words(String table) {
        return List.of(table.strip().split("[|\n]", -1)).stream()
                .map(word -> word.replace("\\n", "\n"))
                .toList();
    }
}
