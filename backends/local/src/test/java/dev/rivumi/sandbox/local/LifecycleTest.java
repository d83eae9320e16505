package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.assertFails;
import static dev.rivumi.sandbox.local.LocalSandboxes.onHost;
import static dev.rivumi.sandbox.local.LocalSandboxes.processesWith;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.backend.RecordFolder;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class LifecycleTest {
    private static final String LINGER = "setsid sh -c 'sleep 600; :' $0 & echo up; wait";

    private final String id = UUID.randomUUID().toString();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @TempDir
    Path folder;

    private Path state;
    private Path workspace;
    private SandboxProvider provider;

    @BeforeEach
    void open() throws IOException {
        state = folder.resolve("state");
        workspace = Files.createDirectory(folder.resolve("workspace"));
        provider = LocalSandboxes.provider(Map.of("state", state.toString()));
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        threads.shutdown();
        provider.close();

        assertThat(state).isEmptyDirectory();
        assertThat(processesWith(id)).isEmpty();
        for (CgroupFinder.Cgroup parent :
                CgroupFinder.findParents(Path.of("/proc/self"), null).values()) {
            assertThat(parent.folder()).isDirectoryNotContaining("glob:**" + id + "*");
        }
        assertThat(Files.readString(Path.of("/proc/self/mountinfo"))).doesNotContain(folder.toString());
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread -> thread.getName().contains(id)));
    }

    @Test
    void killingTheJvmLeavesNoProcessAndAnotherReapsTheRest() throws Exception {
        Process host = lingeringHost();
        List<ProcessHandle> sandboxed = host.descendants().toList();
        assertThat(sandboxed).hasSizeGreaterThanOrEqualTo(5);

        host.destroyForcibly().waitFor();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> sandboxed.stream()
                        .allMatch(process ->
                                LocalSandboxes.proc(process, "cmdline").isEmpty()));
        assertThat(provider.list(Map.of("host", "mine")).orElseThrow()).isEmpty();
        assertThat(provider.list(Map.of("host", "other")).orElseThrow())
                .extracting(SandboxInfo::id)
                .containsExactly(id);
        assertThat(workspace.resolve(".git")).exists();
        provider.destroy(id);
        assertThat(workspace).isEmptyDirectory();
    }

    @Test
    void theSandboxOfAFrozenJvmCanBeDestroyed() throws Exception {
        Process host = lingeringHost();
        try {
            assertThat(onHost("kill -STOP " + host.pid())).isEmpty();
            assertThat(processesWith(id)).hasSizeGreaterThan(1);

            provider.destroy(id);

            assertThat(processesWith(id)).containsExactly(host.toHandle());
        } finally {
            host.destroyForcibly().waitFor();
        }
    }

    @Test
    void aRecordThatWasCutShortIsStillReaped() throws IOException {
        provider.create(SandboxSpec.builder().build()).close();
        Files.createFile(state.resolve(id + ".sandbox"));

        assertThat(provider.list(Map.of()).orElseThrow()).hasSize(1);
        provider.destroy("../workspace");
        provider.destroy(id);
    }

    @Test
    void aSandboxOutlivesTheThreadThatCreatedIt() throws InterruptedException {
        CompletableFuture<Sandbox> created = new CompletableFuture<>();
        Thread creator = new Thread(() -> created.complete(provider.create(spec(id))));
        creator.start();
        creator.join();

        assertThat(created.join().run(Command.of("sleep", "0.2")).succeeded()).isTrue();
    }

    @Test
    void aSandboxWhoseBubblewrapIsKilledFailsItsCallsAndRemovesItself() throws IOException {
        Sandbox sandbox = provider.create(spec(id));
        String marker = new RecordFolder(state).find(id).orElseThrow().marker();
        ProcessHandle bubblewrap = ProcessHandle.current()
                .children()
                .filter(child -> LocalSandboxes.proc(child, "cmdline").contains(marker))
                .findFirst()
                .orElseThrow();

        Command command =
                Command.of("sh", "-c", LINGER, id).withListener((stderr, bytes) -> bubblewrap.destroyForcibly());

        assertFails(Kind.GONE, "ended unexpectedly", () -> sandbox.run(command));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> provider.list(Map.of()).orElseThrow().isEmpty());
    }

    @Test
    void aDestroyAtAnyMomentOfACreateLeavesNothing() throws Exception {
        Random random = new Random(5);
        provider.create(spec(id)).close();
        List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
        for (int round = 0; round < 30; round++) {
            Future<?> creating = threads.submit(() -> {
                try {
                    provider.create(spec(id));
                } catch (SandboxException e) {
                    assertThat(e.kind()).as(e.getMessage()).isEqualTo(Kind.FAILED);
                }
            });
            LockSupport.parkNanos(random.nextInt(15_000_000));
            provider.destroy(id);
            creating.get();
            provider.destroy(id);
        }

        assertThat(ProcessHandle.current().descendants().filter(process -> !before.contains(process)))
                .allMatch(process -> LocalSandboxes.proc(process, "cmdline").isEmpty());
    }

    @Test
    void manyProvidersComeAndGoAtOnce() throws Exception {
        List<Future<Boolean>> runs = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            SandboxSpec spec = spec(id + "-" + i);
            runs.add(threads.submit(() -> {
                try (SandboxProvider own = LocalSandboxes.provider(Map.of("state", state.toString()))) {
                    return own.create(spec).run(Command.of("true")).succeeded();
                }
            }));
        }
        for (Future<Boolean> run : runs) {
            assertThat(run.get()).isTrue();
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "user.name", matches = "root", disabledReason = "every other test shows it")
    void itWorksForAnOrdinaryUser() throws Exception {
        String classPath =
                OrdinaryUser.classPath(folder, Sandbox.class, Guest.class, LocalProvider.class, OtherHost.class);
        OrdinaryUser.give(state);
        OrdinaryUser.give(workspace);

        Process host = otherHost(
                OrdinaryUser.BECOME,
                classPath,
                "touch made; id -un; ulimit -p; mkdir .git/hooks 2>/dev/null || echo guarded");

        assertThat(new String(host.getInputStream().readAllBytes(), UTF_8))
                .contains("NON_ROOT", "SECCOMP", "PROCESS_LIMIT")
                .doesNotContain("MEMORY_LIMIT", "CPU_LIMIT")
                .endsWith("]\nsandbox\n512\nguarded\n");
        assertThat(host.waitFor()).isZero();
        assertThat(Files.getAttribute(workspace.resolve("made"), "unix:uid")).isEqualTo(OrdinaryUser.ID);
    }

    private static SandboxSpec spec(String id) {
        return SandboxSpec.builder().id(id).build();
    }

    private Process lingeringHost() throws IOException {
        Process host = otherHost(List.of(), System.getProperty("java.class.path"), LINGER);
        BufferedReader printed = host.inputReader(UTF_8);
        assertThat(printed.readLine()).contains("FILE_ISOLATION");
        assertThat(printed.readLine()).isEqualTo("up");
        return host;
    }

    private Process otherHost(List<String> prefix, String classPath, String script) throws IOException {
        List<String> line = new ArrayList<>(prefix);
        line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        line.addAll(
                List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-cp", classPath, OtherHost.class.getName()));
        line.addAll(List.of(state.toString(), id, workspace.toString(), script));
        return new ProcessBuilder(line)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
    }
}
