package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.assertFails;
import static dev.rivumi.sandbox.local.LocalSandboxes.chmod;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.backend.HostProcesses;
import dev.rivumi.sandbox.local.LayerPool.Bounds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Layers leave the host: at a bound, after a crash, and when they are no longer wanted. */
class LayerPoolTest extends LayerFixture {
    private static final Duration LONG = Duration.ofMinutes(1);

    static Stream<Bounds> roomForTwo() {
        return Stream.of(
                new Bounds(2, 1 << 20, 100, LONG), new Bounds(9, 9000, 100, LONG), new Bounds(9, 1 << 20, 1, LONG));
    }

    @ParameterizedTest
    @MethodSource("roomForTwo")
    void theOldestIdleFolderGoesAtABound(Bounds bounds) throws IOException {
        LocalStateFolder own = new LocalStateFolder(state, HostProcesses.uid());
        LayerPool pool = new LayerPool(own, bounds);
        LayerSlot busy = acquire(pool, "busy");
        LayerSlot older = acquire(pool, "older");
        LayerSlot newer = acquire(pool, "newer");

        pool.release(older);
        pool.release(newer);
        pool.release(acquire(pool, "newest"));

        await().atMost(LONG).until(() -> Files.notExists(older.folder));
        assertThat(busy.folder.resolve("busy")).exists();
        assertThat(newer.folder.resolve("newer")).exists();
        assertThat(Files.getAttribute(busy.folder.getParent(), "unix:mode")).isEqualTo(040700);
        pool.close();
        own.close();
    }

    @Test
    void aFolderGoesOnceItHasBeenIdle() throws IOException {
        LocalStateFolder own = new LocalStateFolder(state, HostProcesses.uid());
        LayerPool pool = new LayerPool(own, new Bounds(9, 1 << 20, 100, Duration.ofMillis(200)));
        LayerSlot busy = acquire(pool, "busy");
        LayerSlot idle = acquire(pool, "idle");

        pool.release(idle);

        await().atMost(LONG).until(() -> Files.notExists(idle.folder));
        assertThat(busy.folder.resolve("busy")).exists();
        pool.close();
        own.close();
    }

    @Test
    void theLayersOfAnotherProcessAreSweptOnlyOnceItIsDead() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process other = new ProcessBuilder(
                        java,
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        state.toString())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(other.inputReader(UTF_8).readLine()).isEqualTo("up");
            try (SandboxProvider passing = LocalSandboxes.provider(Map.of("state", state.toString()))) {
                assertThat(passing.canCopyOnWrite()).isTrue();
            }
            assertThat(state).isDirectoryRecursivelyContaining("glob:**/theirs");
        } finally {
            other.destroyForcibly().waitFor();
        }

        provider.destroy("other");

        await().atMost(LONG).untilAsserted(() -> assertThat(state).isDirectoryNotContaining("glob:**/layers-*"));
    }

    @Test
    void destroyingASandboxStopsItsLayOut() {
        record Endless(String path, int mode, long size, String linkTarget, Object contentKey, Runnable whenRead)
                implements Layer.Entry {
            @Override
            public InputStream open() throws IOException {
                whenRead.run();
                return Files.newInputStream(Path.of("/dev/zero"));
            }
        }
        Layer.Entry endless = new Endless("f", 0100644, 64 << 20, "", "", () -> provider.destroy("doomed"));
        SandboxSpec spec = SandboxSpec.builder()
                .id("doomed")
                .layer(Layer.of("owner", Sandbox.WORKSPACE, List.of(endless)))
                .build();

        assertFails(Kind.FAILED, "no longer wanted", () -> provider.create(spec));
    }

    @Test
    void whereTheKernelRefusesTheMountThereIsNoCopyOnWrite() throws IOException {
        Path refusing = Files.writeString(
                chmod(folder, "rwxr-xr-x").resolve("bwrap"),
                "#!/bin/sh\necho 'rivumi-guest: cannot mount a layer: No such device' >&2\nexit 125\n");
        Map<String, String> settings = Map.of(
                "state", state.toString(), "bwrap", chmod(refusing, "rwxr-xr-x").toString());
        try (SandboxProvider refused = LocalSandboxes.provider(settings)) {
            assertThat(refused.canCopyOnWrite()).isFalse();
            assertFails(
                    Kind.UNSUPPORTED,
                    "canCopyOnWrite",
                    () -> refused.create(spec(LayerEntries.of("a")).build()));
        }
    }

    /** Holds a sandbox until it is killed. */
    public static void main(String[] arguments) throws IOException {
        LocalSandboxes.provider(Map.of("state", arguments[0]))
                .create(spec(LayerEntries.of("theirs")).id("other").build());
        System.out.println("up");
        System.in.readAllBytes();
    }

    private static LayerSlot acquire(LayerPool pool, String file) throws IOException {
        Layer layer = LayerEntries.of(file).workspace();
        return pool.acquire(layer, LayerManifest.of(layer, List.of()), 0, () -> false);
    }
}
