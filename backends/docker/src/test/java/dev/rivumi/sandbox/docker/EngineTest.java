package dev.rivumi.sandbox.docker;

import static dev.rivumi.sandbox.docker.FakeEngine.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EngineTest {
    private static final MockResponse SILENCE = new MockResponse.Builder()
            .onResponseStart(SocketEffect.Stall.INSTANCE)
            .build();

    @AutoClose
    final FakeEngine engine = new FakeEngine();

    @ParameterizedTest
    @CsvSource({"44, 52, 44", "12, 41, 41", "40, 55, 44", "46, 60, 46", "9, 100, 44"})
    void agreesOnAVersionThatTheEngineOffers(int oldest, int newest, int chosen) {
        engine.offer(oldest, newest);
        AtomicReference<String> path = new AtomicReference<>();
        engine.on("GET /containers/json", request -> {
            path.set(request.getUrl().encodedPath());
            return json(200, List.of());
        });

        assertThat(provider("60").list(Map.of())).contains(List.of());
        assertThat(path).hasValue("/v1." + chosen + "/containers/json");
    }

    @Test
    void agreesAgainWhenTheEngineIsUpgraded() {
        engine.on("GET /containers/json", json(200, List.of()));
        SandboxProvider provider = provider("60");
        engine.offer(12, 41);
        provider.list(Map.of());
        engine.offer(44, 52);

        assertThat(provider.list(Map.of())).contains(List.of());
    }

    @Test
    void theProbeOfAnOldEngineSaysWhatIsNeeded() {
        engine.offer(5, 9);

        Probe probe = provider("60").probe();

        assertThat(probe.reason()).contains("'1.9'");
        assertThat(probe.remedy()).contains("19.03");
    }

    @Test
    void theProbeOfAStoppedEngineNamesItsSocket(@TempDir Path folder) {
        Probe probe = SandboxProviders.load("docker", Map.of("host", "unix://" + folder + "/s"))
                .probe();

        assertThat(probe.isUsable()).isFalse();
        assertThat(probe.reason()).contains(folder + "/s");
        assertThat(probe.remedy()).startsWith("Start it");
    }

    @Test
    void aSilentUnixSocketTimesOut(@TempDir Path folder) throws IOException {
        try (ServerSocketChannel silent = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            silent.bind(UnixDomainSocketAddress.of(folder.resolve("s")));
            SandboxProvider provider =
                    SandboxProviders.load("docker", Map.of("host", "unix://" + folder + "/s", "timeout", "1"));

            assertThat(catchThrowableOfType(SandboxException.class, () -> provider.list(Map.of()))
                            .kind())
                    .isEqualTo(Kind.TIMED_OUT);
        }
    }

    @Test
    void anInterruptEndsAWaitAndIsKept() {
        Thread caller = Thread.currentThread();
        engine.on("GET /containers/json", request -> {
            caller.interrupt();
            return SILENCE;
        });

        SandboxException failure = catchThrowableOfType(
                SandboxException.class, () -> provider("9999").list(Map.of()));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure.kind()).isEqualTo(Kind.INTERRUPTED);
    }

    @Test
    void theEnginesWordsCannotForgeALogLine() {
        engine.on("GET /containers/json", FakeEngine.error(500, "one\ntwo\u001b[2J" + "x".repeat(10_000)));

        assertThatThrownBy(() -> provider("60").list(Map.of()))
                .message()
                .contains("one two\\u001b[2J")
                .hasSizeLessThan(1000);
    }

    @Test
    void listsOnlySandboxesWithAllTheLabelsWhateverTheEngineReturns() {
        engine.on(
                "GET /containers/json",
                json(
                        200,
                        List.of(
                                container("rivumi-sandbox-a", "a", "ours"),
                                container("rivumi-sandbox-b", "b", "theirs"),
                                container("committed-copy", "c", "ours"))));

        assertThat(provider("60").list(Map.of("app", "ours")))
                .contains(List.of(SandboxInfo.of("a", Map.of("app", "ours"), Instant.ofEpochSecond(7))));
    }

    private static Map<String, Object> container(String name, String id, String app) {
        return Map.of(
                "Names",
                List.of("/" + name),
                "Created",
                7,
                "Labels",
                Map.of("dev.rivumi.sandbox", id, "dev.rivumi.label.app", app, "maintainer", "example"));
    }

    private SandboxProvider provider(String timeout) {
        return SandboxProviders.load("docker", engine.settings(timeout));
    }
}
