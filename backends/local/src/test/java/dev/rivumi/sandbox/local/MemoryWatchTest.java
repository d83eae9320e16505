package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.script;
import static dev.rivumi.sandbox.local.LocalSandboxes.sh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.CommandResult.Ending;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The limit is 128 MiB. Every program stops by itself, at a size that harms no host if the watch fails. */
class MemoryWatchTest {
    private static final String PRELUDE = """
            import ctypes, mmap, os, threading, time
            libc, MIB = ctypes.CDLL(None), 1 << 20
            libc.mmap.restype = libc.shmat.restype = ctypes.c_void_p
            def fill(memory, then=lambda at: 0):
                for at in range(0, len(memory), MIB): memory[at:at + MIB] = b'x' * MIB; then(at)
                return memory
            def memfd(size):
                fd = os.memfd_create('held')
                for _ in range(size): os.write(fd, b'x' * MIB)
                return fd
            def forks(count, work, seconds):
                for _ in range(count):
                    if not os.fork(): held = work(); time.sleep(seconds); os._exit(0)
                for _ in range(count): os.wait()
            """;

    private static final String SHARED_MAPPINGS = "held = [fill(mmap.mmap(-1, 100 * MIB)) for _ in range(9)]";
    private static final String THREE_PROCESSES = "forks(3, lambda: b'x' * (70 * MIB), 20)";

    private static final SandboxProvider provider = LocalSandboxes.provider(Map.of("cgroup", "none"));

    @AfterAll
    static void close() {
        provider.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "held = b'x' * (200 * MIB)",
                SHARED_MAPPINGS,
                THREE_PROCESSES,
                "forks(40, lambda: b'x' * (5 * MIB), 20)",
                "memfd(200)",
                "libc.prctl(4, 0); memfd(200)",
                "libc.prctl(4, 0); held = fill(mmap.mmap(-1, 200 * MIB))",
                "m = mmap.mmap(-1, 200 * MIB); fill(m, lambda at: m.madvise(mmap.MADV_DONTNEED, at, MIB))",
                "for _ in range(20): fd = memfd(10); libc.mmap(None, 10 * MIB, 1, 1, fd, 0); os.close(fd)",
                """
                for _ in range(20):
                    at = libc.shmat(libc.shmget(0, 10 * MIB, 0o600), None, 0)
                    ctypes.memset(at, 1, 10 * MIB); libc.shmdt(ctypes.c_void_p(at))""",
                "for name in '/tmp/a', '/dev/shm/b', 'c', '/home/sandbox/d': os.system(f'head -c 40M /dev/zero >{name}')",
                """
                def later(): time.sleep(0.1); held = b'x' * (200 * MIB); time.sleep(20); os._exit(0)
                threading.Thread(target=later).start(); libc.pthread_exit(None)""",
                """
                os.system('cp /usr/bin/python3 unreadable; chmod 111 unreadable')
                os.execl('unreadable', 'python3', '-c', 'import time; held = b"x" * (200 << 20); time.sleep(20)')"""
            })
    void memoryOfEveryKindCounts(String program) {
        try (Sandbox sandbox = create()) {
            CommandResult result = sandbox.run(python(program + "\ntime.sleep(20)"));

            assertThat(result.ending()).as(result.stderr().text()).isEqualTo(Ending.OUT_OF_MEMORY);
            assertThat(sandbox.run(script("sleep 0.05; exit 137")).ending()).isEqualTo(Ending.EXITED);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "held = b'x' * (80 * MIB); forks(6, lambda: 0, 0.3)",
                "libc.prctl(4, 0); held = b'x' * (80 * MIB); forks(6, lambda: 0, 0.3)",
                "held = b'x' * (80 * MIB)\nfor _ in range(40): forks(6, lambda: 0, 0.02)",
                "m = fill(mmap.mmap(-1, 80 * MIB)); forks(3, lambda: m.find(b'y', 0), 0.3)",
                "m = fill(mmap.mmap(memfd(80), 0)); time.sleep(0.3)",
                "f = open('/dev/shm/f', 'w+b'); f.truncate(80 * MIB); m = fill(mmap.mmap(f.fileno(), 0)); time.sleep(0.3)",
                "held = [mmap.mmap(-1, 900 * MIB, kind) for kind in (mmap.MAP_SHARED, mmap.MAP_PRIVATE)]; time.sleep(0.3)",
                """
                held = b'x' * (80 * MIB); os.mkfifo('slow'); os.system('(sleep 0.3; : >slow) &')
                os.posix_spawn('/bin/true', ['true'], {}, file_actions=[(os.POSIX_SPAWN_OPEN, 0, 'slow', 0, 0)])"""
            })
    void nothingCountsTwiceOrBeforeItIsUsed(String program) {
        try (Sandbox sandbox = create()) {
            CommandResult result = sandbox.run(python(program));

            assertThat(result.succeeded())
                    .as(result.ending() + result.stderr().text())
                    .isTrue();
        }
    }

    @Test
    void anAgentOutlivesTheCommandThatItIsolates() {
        try (Sandbox sandbox = create()) {
            String agent = "$RIVUMI_GUEST isolate python3 -c \"$0\"; echo $?";

            CommandResult result = sandbox.run(Command.of("sh", "-c", agent, PRELUDE + THREE_PROCESSES));

            assertThat(result.stdout().text()).isEqualTo("137\n");
        }
    }

    @Test
    void filesThatFillTheLimitCanBeRemoved() {
        try (Sandbox sandbox = create()) {
            assertThat(sandbox.run(script("head -c 200M /dev/zero >fill; sleep 20"))
                            .outOfMemory())
                    .isTrue();

            assertThat(sh(sandbox, "sleep 0.1; rm fill; python3 -c 'print(len(bytes(50 << 20)))'"))
                    .isEqualTo("52428800\n");
        }
    }

    @Test
    void aCommandMaySlowItselfButNotTheWatch() {
        try (Sandbox sandbox = create()) {
            String slow = "for how in 'renice -n 19 -p' 'chrt -i -p 0'; do $how %s >/dev/null 2>&1; echo $?; done";

            assertThat(sh(sandbox, slow.formatted("$$"))).isEqualTo("0\n0\n");
            assertThat(sh(sandbox, slow.formatted("1"))).isEqualTo("1\n1\n");
        }
    }

    @Test
    void itWorksOnAFolderOfTheHost(@TempDir Path folder) {
        SandboxSpec spec = SandboxSpec.builder()
                .memoryBytes(128 << 20)
                .mount(Mount.writableWorkspace(folder))
                .build();
        try (Sandbox sandbox = provider.create(spec)) {
            assertThat(sandbox.run(python(THREE_PROCESSES)).outOfMemory()).isTrue();
        }
    }

    @Test
    void itIsNotReportedAsTheKernelsLimit() {
        assertThat(provider.probe().protections())
                .contains(Protection.MEMORY_WATCH)
                .doesNotContain(Protection.MEMORY_LIMIT);
    }

    @Test
    void itHoldsForAnOrdinaryUser(@TempDir Path folder) throws Exception {
        assumeTrue(LocalSandboxes.ROOT, "every other test has just shown it");
        List<String> line = new ArrayList<>(OrdinaryUser.BECOME);
        line.addAll(List.of(System.getProperty("java.home") + "/bin/java", "-XX:TieredStopAtLevel=1", "-Dmemory=128"));
        line.addAll(List.of("-XX:-UsePerfData", "-cp", OrdinaryUser.classPath(folder, HostApplication.CODE)));
        line.add(HostApplication.class.getName());
        for (String program : List.of(SHARED_MAPPINGS, THREE_PROCESSES, "held = b'x' * (70 * MIB)")) {
            line.add("python3 -c \"" + PRELUDE + program + "\"");
        }

        Process application = new ProcessBuilder(line)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(application.getInputStream().readAllBytes(), UTF_8))
                .isEqualTo("OUT_OF_MEMORY\nOUT_OF_MEMORY\nEXITED\n");
    }

    private static Sandbox create() {
        return provider.create(SandboxSpec.builder().memoryBytes(128 << 20).build());
    }

    private static Command python(String program) {
        return Command.of("python3", "-c", PRELUDE + program);
    }
}
