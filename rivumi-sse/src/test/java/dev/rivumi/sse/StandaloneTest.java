package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The module in a JVM of its own: with jackson-core, without either HTTP client, and in a small heap. */
class StandaloneTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void endlessStreamsFailAtTheDefaultCapsIn64Megabytes(boolean asModule) throws Exception {
        String library = location(SseReader.class) + File.pathSeparator + location(JsonFactory.class);
        String tests = location(StandaloneTest.class);
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx64m", "-XX:+UseSerialGC");
        java.command()
                .addAll(
                        asModule
                                ? List.of(
                                        "-p",
                                        library,
                                        "--limit-modules=dev.rivumi.sse",
                                        "--patch-module=dev.rivumi.sse=" + tests,
                                        "-m",
                                        "dev.rivumi.sse/" + Application.class.getName())
                                : List.of("-cp", library + File.pathSeparator + tests, Application.class.getName()));
        Process process = java.redirectErrorStream(true).start();
        try {
            assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
                    .endsWith("LINE_TOO_LONG", "LINE_TOO_LONG", "EVENT_TOO_LARGE", "EVENT_TOO_LARGE", "too large");
        } finally {
            process.destroyForcibly();
        }
    }

    private static String location(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }

    static final class Application {
        private Application() {}

        public static void main(String[] args) throws IOException {
            print(new EndlessStream("data: ", "x"));
            print(new EndlessStream(": ", "x"));
            print(new EndlessStream("", "data\n"));
            print(new EndlessStream("", "data: 你" + "x".repeat(1000) + "\n"));
            EndlessStream file = new EndlessStream(
                    "data: {\"type\":\"metadata\",\"size\":1}\n\n",
                    new String(
                            SseEncoder.event("{\"type\":\"chunk\",\"data\":\"" + "x".repeat(65_535) + "\"}"), UTF_8));
            try {
                FileStreamDecoder.decode(file, OutputStream.nullOutputStream(), 100 << 20);
            } catch (ContentTooLargeException e) {
                System.out.println("too large");
            }
        }

        private static void print(EndlessStream stream) {
            System.out.println(Outcome.read(stream, SseOptions.whatwg()).failure());
        }
    }
}
