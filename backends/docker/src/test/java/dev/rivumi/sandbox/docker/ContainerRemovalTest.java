package dev.rivumi.sandbox.docker;

import static dev.rivumi.sandbox.docker.FakeEngine.NO_SUCH_CONTAINER;
import static dev.rivumi.sandbox.docker.FakeEngine.error;
import static dev.rivumi.sandbox.docker.FakeEngine.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.Map;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only "no such container" counts as gone. */
class ContainerRemovalTest {
    private static final String CREATE = "POST /containers/create";
    private static final String DELETE = "DELETE /containers/rivumi-sandbox-a";
    private static final String INSPECT = "GET /containers/rivumi-sandbox-a/json";
    private static final MockResponse REMOVED =
            new MockResponse.Builder().code(204).build();
    private static final SandboxSpec SPEC =
            SandboxSpec.builder().id("a").image("image").build();

    @AutoClose
    final FakeEngine engine = new FakeEngine();

    @BeforeEach
    void offerAnImage() {
        engine.on("GET /images/image:latest/json", json(200, Map.of("Id", FakeEngine.IMAGE_ID)));
        engine.on(INSPECT, NO_SUCH_CONTAINER);
    }

    @Test
    void keepsAskingABusyEngineUntilTheContainerIsNotFound() {
        engine.on(DELETE, error(500, "device busy"), error(409, "removal is already in progress"), REMOVED);
        engine.on(INSPECT, json(200, Map.of()), NO_SUCH_CONTAINER);

        provider("60").destroy("a");

        assertThat(engine.calls).containsExactly(DELETE, DELETE, DELETE, INSPECT, DELETE, INSPECT);
    }

    @ParameterizedTest
    @CsvSource({"500, device busy", "404, page not found", "500, no such container"})
    void anyOtherAnswerSurfacesByTheDeadline(int status, String message) {
        SandboxProvider provider = provider("1");
        engine.on(DELETE, error(status, message));

        assertThatThrownBy(() -> provider.destroy("a")).isInstanceOf(SandboxException.class);
    }

    @Test
    void outlastsADroppedConnectionButNotAnEngineThatDropsThemAll() {
        MockResponse dropped = new MockResponse.Builder()
                .onResponseStart(SocketEffect.ShutdownConnection.INSTANCE)
                .build();
        engine.on(DELETE, dropped, REMOVED, dropped);
        SandboxProvider provider = provider("60");

        provider.destroy("a");

        assertThat(engine.calls).containsExactly(DELETE, DELETE, INSPECT);
        assertThatThrownBy(() -> provider.destroy("a")).hasMessageContaining("cannot be reached");
    }

    @Test
    void aHangSurfacesByTheDeadline() {
        engine.on(
                DELETE,
                new MockResponse.Builder()
                        .onResponseStart(SocketEffect.Stall.INSTANCE)
                        .build());

        assertThat(catchThrowableOfType(
                                SandboxException.class, () -> provider("1").destroy("a"))
                        .kind())
                .isEqualTo(Kind.TIMED_OUT);
    }

    @Test
    void aCreationWhoseReplyIsLostIsRemovedEvenIfTheContainerAppearsLate() {
        engine.on(
                CREATE,
                new MockResponse.Builder()
                        .onResponseStart(SocketEffect.ShutdownConnection.INSTANCE)
                        .build(),
                error(409, "The container name is already in use"));
        engine.on(DELETE, NO_SUCH_CONTAINER, REMOVED);

        assertThatThrownBy(() -> provider("60").create(SPEC))
                .isInstanceOf(SandboxException.class)
                .hasNoSuppressedExceptions();

        assertThat(engine.calls).endsWith(CREATE, DELETE, CREATE, DELETE, INSPECT);
    }

    @Test
    void aContainerThatAlreadyHasTheNameIsLeftAlone() {
        engine.on(CREATE, error(500, "that name is already in use"));

        assertThatThrownBy(() -> provider("60").create(SPEC)).hasMessageContaining("The id a is in use");

        assertThat(engine.calls).endsWith(CREATE);
    }

    @Test
    void aDestroyDuringCreationWaitsForTheContainerAndRemovesIt() throws InterruptedException {
        SandboxProvider provider = provider("60");
        Thread destroyer = new Thread(() -> {
            provider.destroy("a");
            engine.calls.add("destroy returned");
        });
        engine.on(CREATE, request -> {
            destroyer.start();
            await().until(() -> destroyer.getState() != Thread.State.RUNNABLE);
            return json(201, Map.of("Id", "c1"));
        });
        engine.on("DELETE /containers/c1", NO_SUCH_CONTAINER);

        assertThatThrownBy(() -> provider.create(SPEC)).isInstanceOf(SandboxException.class);
        destroyer.join();

        assertThat(engine.calls).containsSubsequence(CREATE, "DELETE /containers/c1", "destroy returned");
    }

    @Test
    void anIdThatNoSpecCouldHaveIsGoneWithoutACall() {
        provider("60").destroy("../../volumes/data");

        assertThat(engine.calls).isEmpty();
    }

    private SandboxProvider provider(String timeout) {
        return SandboxProviders.load("docker", engine.settings(timeout));
    }
}
