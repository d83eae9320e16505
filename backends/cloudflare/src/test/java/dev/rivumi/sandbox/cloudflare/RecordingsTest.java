package dev.rivumi.sandbox.cloudflare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The stand-in has the real container's quirks, and the provider hides them. */
@Tag("cloudflare")
class RecordingsTest {
    private static final Path CAPTURES =
            Path.of(System.getProperty("rivumi.root", ".."), "../shared/data/cloudflare-captures");

    /** What this Worker does not use: the bridge's downloads, sessions, and the transport that has timeouts. */
    private static final String UNUSED = "bridge/(read-.*|exec-session.sse|exec-timeout.sse)";

    private static SandboxProvider provider;
    private static Sandbox sandbox;
    private static String server;

    @BeforeAll
    static void create() {
        provider = StandIn.provider("plain");
        sandbox = provider.create(SandboxSpec.builder().build());
        server = StandIn.get("platform") + "/containers/" + StandIn.newest() + "/port";
    }

    @AfterAll
    static void destroy() {
        provider.close();
    }

    @Test
    void bytesThatTheBridgeLosesArriveExactly() {
        byte[] awkward = HexFormat.of().parseHex("efbbbf61ff000d0af09f9862");
        sandbox.write(List.of(SandboxFile.of("a #?%.txt", awkward)));
        copyToTheServersWorkspace();

        assertThat(StandIn.stdout(StandIn.exec("plain", sandbox.id(), "cat", "a #?%.txt")))
                .isEqualTo("a\uFFFD\0\r\n\uFFFDb");
        assertThat(StandIn.call("POST", server + "/api/read/stream", Map.of("path", "/workspace/a #?%.txt"))
                        .text())
                .contains("\"data\":\"a\uFFFD");

        assertThat(sandbox.read("a #?%.txt", 100)).isEqualTo(awkward);
        assertThat(sandbox.run(Command.of("cat", "a #?%.txt")).stdout().bytes()).isEqualTo(awkward);
    }

    @Test
    void aLongStreamArrivesWholeAndDoesNotPileUpInTheContainer() {
        byte[] bytes = new byte[6 << 20];
        Arrays.fill(bytes, (byte) 0xFF);
        sandbox.write(List.of(SandboxFile.of("large.txt", bytes)));

        assertThat(Arrays.equals(sandbox.read("large.txt", bytes.length), bytes))
                .isTrue();
        sandbox.run(Command.of("true"));
        String blocks =
                StandIn.stdout(StandIn.exec("plain", sandbox.id(), "stat", "-c", "%b", "/dev/shm/rivumi/output"));
        assertThat(512 * Long.parseLong(blocks.strip())).isLessThan(bytes.length / 2);
    }

    @TestFactory
    Stream<DynamicTest> theStandInAnswersAsRecorded() throws IOException {
        assumeTrue(Files.isDirectory(CAPTURES), "the recordings are not in " + CAPTURES);
        try (Stream<Path> files = Files.list(CAPTURES.resolve("files"))) {
            for (Path file : files.toList()) {
                sandbox.write(List.of(SandboxFile.of(file.getFileName().toString(), Files.readAllBytes(file))));
            }
        }
        sandbox.run(Command.of("mkdir", "dir"));
        copyToTheServersWorkspace();
        return StandIn.JSON
                .readTree(CAPTURES.resolve("manifest.json").toFile())
                .valueStream()
                .filter(capture -> !capture.path("file").asText().matches(UNUSED))
                .map(capture -> dynamicTest(capture.path("file").asText(), () -> replay(capture)));
    }

    private static void copyToTheServersWorkspace() {
        StandIn.stdout(StandIn.exec("plain", sandbox.id(), "cp", "-r", "/tmp/sandbox/workspace/.", "/workspace"));
    }

    private static void replay(JsonNode capture) throws IOException {
        String path = capture.at("/request/path").asText();
        String url = path.startsWith("/api/")
                ? server + path
                : StandIn.get("plain") + path.replace("{id}", Registry.key(sandbox.id()));
        String recorded = new String(
                Files.readAllBytes(CAPTURES.resolve(capture.path("file").asText())), UTF_8);

        assertThat(timeless(
                        StandIn.call("POST", url, capture.at("/request/body")).text()))
                .isEqualTo(timeless(recorded));
    }

    private static String timeless(String events) {
        return events.replaceAll("\"timestamp\":\"[^\"]*\"", "");
    }
}
