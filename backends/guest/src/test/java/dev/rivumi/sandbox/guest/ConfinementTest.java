package dev.rivumi.sandbox.guest;

import static dev.rivumi.sandbox.guest.FailureAssertions.assertFails;
import static dev.rivumi.sandbox.guest.GuestFixture.script;
import static dev.rivumi.sandbox.guest.GuestFixture.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each probe also runs in the same namespaces without the guest, to show that it is the guest that stops it. */
class ConfinementTest {
    private static final int EPERM = 1;
    private static final int ENOSYS = 38;
    private static final int EPROTONOSUPPORT = 93;
    private static final int EAFNOSUPPORT = 97;

    /** Prints what it can open of process $1. */
    private static final String PRY = "pry() { for part in environ mem fd/0 fd/1; do"
            + " (exec 3</proc/$1/$part) 2>/dev/null && printf '%s ' $part; done; echo end; }; ";

    @BeforeAll
    static void compileProbe() throws Exception {
        Path source = GuestFixture.FOLDER.resolve("probe.c");
        try (InputStream in = ConfinementTest.class.getResourceAsStream("probe.c")) {
            Files.copy(in, source);
        }
        Process compiler = new ProcessBuilder("gcc", "-Wall", "-Wextra", "-Werror", "-o", "probe", "probe.c")
                .directory(GuestFixture.FOLDER.toFile())
                .start();
        assertThat(compiler.waitFor()).isZero();
    }

    @Test
    void dangerousCallsFailWithAnErrnoAndOrdinaryOnesWork() {
        Map<String, Integer> unconfined = errnos(GuestFixture.PID_1.unconfined("/opt/probe"));
        Map<String, Integer> special =
                Map.of("clone3", ENOSYS, "packet_socket", EAFNOSUPPORT, "generic_netlink", EPROTONOSUPPORT);
        List<String> ordinary = List.of("ip_socket", "unix_socket", "prlimit_self");

        try (Sandbox sandbox = GuestFixture.PID_1.open()) {
            Map<String, Integer> confined = errnos(sh(sandbox, "/opt/probe"));

            assertThat(confined).hasSize(19).allSatisfy((call, errno) -> {
                if (ordinary.contains(call)) {
                    assertThat(errno).as(call).isZero();
                } else {
                    assertThat(errno)
                            .as(call)
                            .isEqualTo(special.getOrDefault(call, EPERM))
                            .isNotEqualTo(unconfined.get(call));
                }
            });
        }
    }

    @Test
    void ipSocketsCanBeDeniedAltogether() {
        assertThat(errnos(GuestFixture.NOT_PID_1.unconfined("/opt/probe"))).containsEntry("ip_socket", 0);
        try (Sandbox sandbox =
                GuestFixture.NOT_PID_1.open(SandboxSpec.builder().build(), GuestConnector::denyIpSockets)) {
            assertThat(errnos(sh(sandbox, "/opt/probe")))
                    .containsEntry("ip_socket", EAFNOSUPPORT)
                    .containsEntry("unix_socket", 0);
        }
    }

    @Test
    void onlyTheWritableFoldersCanBeChanged() {
        assumeTrue(GuestFixture.LANDLOCK_ABI >= 1, "needs Landlock");
        String probe = "for d in /workspace /home/sandbox /tmp /run/rivumi /dev/shm /elsewhere /dev; do"
                + " touch $d/file 2>/dev/null && printf '%s ' $d; done";

        assertThat(GuestFixture.PID_1.unconfined(probe)).endsWith("/elsewhere /dev ");
        try (Sandbox sandbox = GuestFixture.PID_1.open()) {
            assertThat(sh(sandbox, probe)).isEqualTo("/workspace /home/sandbox /tmp /run/rivumi /dev/shm ");
        }
    }

    @ParameterizedTest
    @EnumSource
    void neitherTheSupervisorNorAKeeperCanBePriedOpen(GuestFixture box) {
        assertThat(box.unconfined(PRY + "pry $$")).isEqualTo("environ mem fd/0 fd/1 end\n");

        try (Sandbox sandbox = box.open()) {
            assertThat(sh(sandbox, PRY + "pry $PPID; pry $(cut -d' ' -f4 /proc/$PPID/stat)"))
                    .isEqualTo("end\nend\n");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PID_1", "NOT_PID_1"})
    void neitherTheSupervisorNorAKeeperCanBeSignalledOrLimited(GuestFixture box) {
        assumeTrue(GuestFixture.LANDLOCK_ABI >= 6, "needs Landlock's scopes");
        String probe = "reach() { kill -0 $1 && echo signalled; prlimit --pid $1 --nofile=99 && echo limited; }; ";
        assertThat(box.unconfined(probe + "reach $$")).isEqualTo("signalled\nlimited\n");

        try (Sandbox sandbox = box.open()) {
            String attempts = probe + "reach $PPID; reach $(cut -d' ' -f4 /proc/$PPID/stat); kill -KILL -1; echo done";
            assertThat(sandbox.run(script(attempts)).stdout().text()).isEqualTo("done\n");
        }
    }

    @Test
    void aCommandCannotDumpCoreAndIsTheFirstToBeKilledForMemory() {
        try (Sandbox sandbox = GuestFixture.PID_1.open()) {
            assertThat(sh(sandbox, "ulimit -Hc; cat /proc/self/oom_score_adj")).isEqualTo("0\n1000\n");
        }
    }

    @Test
    void theGuestReportsWhatItCouldApplyAndARequiredProtectionIsNeverDropped() {
        try (Sandbox with = GuestFixture.PID_1.open();
                Sandbox without = GuestFixture.NO_LANDLOCK.open()) {
            assertThat(with.protections().contains(Protection.LANDLOCK)).isEqualTo(GuestFixture.LANDLOCK_ABI >= 1);
            assertThat(without.protections()).contains(Protection.SECCOMP).doesNotContain(Protection.LANDLOCK);
        }
        SandboxSpec strict = SandboxSpec.builder().require(Protection.LANDLOCK).build();
        assertFails(Kind.UNSUPPORTED, "landlock", () -> GuestFixture.NO_LANDLOCK.open(strict, connector -> connector));
    }

    @Test
    void aGuestThatFindsItselfRootOverrulesTheBackend() {
        Process root = GuestFixture.PID_1.start(List.of("--uid", "0", GuestFixture.GUEST, "serve"));

        assertFails(
                Kind.UNSUPPORTED,
                "non_root",
                () -> GuestFixture.connect(root, SandboxSpec.builder().build(), connector -> connector));
    }

    @Test
    void theOneShotModeConfinesAProgramAndSaysWhatItCouldApply() {
        assertThat(errnos(GuestFixture.PID_1.unconfined("/opt/guest confine --deny-ip -- /opt/probe")))
                .containsEntry("ptrace", EPERM)
                .containsEntry("ip_socket", EAFNOSUPPORT);
        assertThat(GuestFixture.NO_LANDLOCK.unconfined(
                        "/opt/guest confine; /opt/guest confine -- sh -c 'exit 7'; echo $?"))
                .isEqualTo("no_new_privileges non_root seccomp\n7\n");
        assumeTrue(GuestFixture.LANDLOCK_ABI >= 1, "needs Landlock");
        assertThat(GuestFixture.PID_1.unconfined("/opt/guest confine -- touch /tmp/fine /elsewhere/file"))
                .contains("/elsewhere/file", "denied")
                .doesNotContain("fine");
    }

    @Test
    void anIsolatedProgramCannotPryOpenOrSignalItsCaller() {
        assumeTrue(GuestFixture.LANDLOCK_ABI >= 1, "needs Landlock");
        try (Sandbox sandbox = GuestFixture.PID_1.open()) {
            sandbox.write(List.of(SandboxFile.of("tool", PRY + "pry $1; kill -0 $1 2>/dev/null && echo signalled")));

            assertThat(sh(sandbox, "sh tool $$; :")).isEqualTo("environ mem fd/0 fd/1 end\nsignalled\n");
            assertThat(sh(sandbox, "$RIVUMI_GUEST isolate sh tool $$; :"))
                    .isEqualTo(GuestFixture.LANDLOCK_ABI >= 6 ? "end\n" : "end\nsignalled\n");
        }
    }

    @Test
    void anIsolatedProgramKeepsItsStreamsAndStatusAndCanRenameAcrossFolders() {
        assumeTrue(GuestFixture.LANDLOCK_ABI >= 2, "needs Landlock's right to rename");
        try (Sandbox sandbox = GuestFixture.PID_1.open()) {
            assertThat(sh(sandbox, """
                    mkdir a b; touch a/f
                    echo in | $RIVUMI_GUEST isolate sh -c 'cat; ln a/f b/f; ls b; exit 5'; echo $?
                    $RIVUMI_GUEST isolate no-such-tool 2>/dev/null; echo $?
                    """)).isEqualTo("in\nf\n5\n127\n");
        }
    }

    /** Each pipeline ends only when the last holder of its pipe, a sleep in a session of its own, has been killed. */
    @Test
    void anIsolatedTreeDiesWithItsProgramOnSigtermAndWithItsCaller() {
        assumeTrue(GuestFixture.LANDLOCK_ABI >= 1, "needs Landlock");
        try (Sandbox sandbox = GuestFixture.PID_1.open()) {
            assertThat(sh(sandbox, """
                    mkfifo up; tool='setsid sleep 3020 & echo >up; wait'
                    $RIVUMI_GUEST isolate sh -c 'setsid sleep 3020 &' | cat; echo exited
                    ($RIVUMI_GUEST isolate sh -c "$tool" & read _ <up; kill $!; wait $!; echo $?) | cat
                    ($RIVUMI_GUEST isolate sh -c "$tool" & read _ <up) | cat; echo orphaned
                    """)).isEqualTo("exited\n137\norphaned\n");
        }
    }

    @Test
    void anIsolatedProgramOutlivesTheThreadThatStartedIt() {
        assumeTrue(GuestFixture.LANDLOCK_ABI >= 1, "needs Landlock");
        try (Sandbox sandbox = GuestFixture.PID_1.open()) {
            sandbox.write(List.of(SandboxFile.of("caller.py", """
                    import os, subprocess, threading, time
                    def start():
                        global tool
                        tool = subprocess.Popen([os.environ['RIVUMI_GUEST'], 'isolate', 'sh', '-c', 'echo; cat'], stdin=-1, stdout=-1)
                        tool.stdout.readline()
                    thread = threading.Thread(target=start); thread.start(); thread.join(); time.sleep(0.2)
                    print(tool.communicate(b'alive')[0], tool.returncode)
                    """)));

            assertThat(sh(sandbox, "python3 caller.py")).isEqualTo("b'alive' 0\n");
        }
    }

    @Test
    void isolateRefusesToRunWithoutLandlock() {
        try (Sandbox sandbox = GuestFixture.NO_LANDLOCK.open()) {
            assertThat(sh(sandbox, "$RIVUMI_GUEST isolate touch ran; echo $?; ls"))
                    .isEqualTo("125\nrivumi-guest: cannot isolate touch: this kernel has no Landlock\n");
        }
    }

    private static Map<String, Integer> errnos(String printed) {
        return printed.lines()
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> Integer.parseInt(parts[1])));
    }
}
