package dev.rivumi.sandbox.docker;

import static dev.rivumi.sandbox.docker.FakeEngine.IMAGE_ID;
import static dev.rivumi.sandbox.docker.FakeEngine.error;
import static dev.rivumi.sandbox.docker.FakeEngine.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import okio.ByteString;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagesTest {
    private static final ImageName NAME = ImageName.parse("team/app");
    private static final String INSPECT = "GET /images/team/app:latest/json";
    private static final String PULL = "POST /images/create";

    @AutoClose
    final FakeEngine engine = new FakeEngine();

    @Test
    void pullsOneTagOnceForAllCallers() {
        engine.on(INSPECT, error(404, "No such image"), json(200, Map.of("Id", IMAGE_ID)));
        engine.on(
                PULL,
                request -> request.getUrl().query().equals("fromImage=team/app&tag=latest")
                        ? lines("{\"status\":\"Pull complete\"}")
                        : error(400, "not one tag"));
        Images images = new Images(engine.client(), true);

        assertThat(Stream.generate(() -> NAME)
                        .limit(8)
                        .parallel()
                        .map(images::resolve)
                        .map(ResolvedImage::digest))
                .containsOnly(IMAGE_ID);
        assertThat(engine.calls).containsExactly(INSPECT, PULL, INSPECT);
    }

    @Test
    void aPullThatFailsAfterItsStatusIsAFailure() {
        engine.on(INSPECT, error(404, "No such image"));
        engine.on(PULL, lines("{\"status\":\"Pulling\"}", "{\"errorDetail\":{\"message\":\"no space left\"}}"));

        assertThatThrownBy(() -> new Images(engine.client(), true).resolve(NAME))
                .hasMessageContainingAll("no space left", "docker pull team/app:latest");
    }

    @Test
    void progressAddsUpTheLayers() throws IOException {
        List<String> reports = new ArrayList<>();
        PullProgress progress = new PullProgress(reports::add, Duration.ZERO);
        String downloading =
                "{\"status\":\"Downloading\",\"id\":\"%s\",\"progressDetail\":{\"current\":%d,\"total\":%d}}";

        progress.accept(Engine.JSON.readTree(downloading.formatted("a", 1 << 20, 10 << 20)));
        progress.accept(Engine.JSON.readTree(downloading.formatted("b", 5 << 20, 5 << 20)));
        progress.accept(Engine.JSON.readTree("{\"status\":\"Download complete\",\"id\":\"a\"}"));

        assertThat(reports).containsExactly("1 of 10 MiB", "6 of 15 MiB", "15 of 15 MiB, unpacking");
    }

    @Test
    void theDigestIsThatOfTheNamedRepository() {
        String ours = "sha256:" + ByteString.encodeUtf8("ours").sha256().hex();
        String mirrored = "sha256:" + ByteString.encodeUtf8("mirrored").sha256().hex();
        engine.on(
                INSPECT,
                json(200, Map.of("Id", IMAGE_ID, "RepoDigests", List.of("other@" + mirrored, "team/app@" + ours))));

        assertThat(new Images(engine.client(), false).resolve(NAME).digest()).isEqualTo(ours);
    }

    /** Docker shortens the names of its own registry, and Podman spells them out. */
    @ParameterizedTest
    @CsvSource({
        "docker.io/library/debian:12, debian",
        "docker.io/team/app, team/app",
        "library/debian, debian",
        "debian, docker.io/library/debian"
    })
    void theDigestIsFoundHoweverTheEngineSpellsTheRepository(String given, String known) {
        String digest = "sha256:" + ByteString.encodeUtf8(known).sha256().hex();
        Map<String, Object> description = Map.of("Id", IMAGE_ID, "RepoDigests", List.of(known + "@" + digest));

        assertThat(ResolvedImage.of(ImageName.parse(given), Engine.JSON.valueToTree(description))
                        .digest())
                .isEqualTo(digest);
    }

    @Test
    void commandsGetTheImagesVariables() {
        List<String> assignments = List.of("PATH=/opt/bin", "A=b=c", "UNSET");

        ResolvedImage image = ResolvedImage.of(
                NAME, Engine.JSON.valueToTree(Map.of("Id", IMAGE_ID, "Config", Map.of("Env", assignments))));

        assertThat(image.variables()).isEqualTo(Map.of("PATH", "/opt/bin", "A", "b=c"));
    }

    private static MockResponse lines(String... lines) {
        return new MockResponse.Builder()
                .chunkedBody(String.join("\r\n", lines) + "\r\n", 7)
                .build();
    }
}
