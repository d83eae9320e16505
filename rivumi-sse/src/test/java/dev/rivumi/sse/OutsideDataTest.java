package dev.rivumi.sse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.sse.FileStreamException.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Conformance cases and Cloudflare's recorded streams, which are kept beside the checkout. */
class OutsideDataTest {
    private static final Path DATA = Path.of(System.getProperty("rivumi.root", ".."), "../shared/data");
    private static final Path CAPTURES = DATA.resolve("cloudflare-captures");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> INVALID_UTF8 =
            Set.of("spec/utf8-truncated-before-newline", "spec/utf8-overlong", "spec/utf8-encoded-surrogate");
    private static final Set<String> TRUNCATED = Set.of(
            "okhttp/nakedFieldNames",
            "eventsource-parser/mixed-comments-unterminated-tail",
            "spec/eof-inside-event-line",
            "report/eof-partial-dispatched",
            "report/eof-no-blank-line");

    @BeforeEach
    void needsTheData() {
        assumeTrue(Files.isDirectory(DATA), "There is no outside test data at " + DATA);
    }

    @TestFactory
    Stream<DynamicTest> everyCasePassesWholeAtItsSplitsAndByteByByte() throws IOException {
        return entries(DATA.resolve("sse-cases.json"))
                .map(entry -> dynamicTest(entry.get("name").asText(), () -> checkCase(entry)));
    }

    @TestFactory
    Stream<DynamicTest> everyCaptureDecodesOrIsRefused() throws IOException {
        return entries(CAPTURES.resolve("manifest.json"))
                .map(entry -> dynamicTest(entry.get("file").asText(), () -> checkCapture(entry)));
    }

    private static void checkCase(JsonNode entry) throws IOException {
        String name = entry.get("name").asText();
        byte[] stream = entry.get("input_base64").binaryValue();
        List<SseEvent> events = entry.get("events")
                .valueStream()
                .map(e -> SseEvent.of(
                        e.get("type").asText(),
                        e.get("data").asText(),
                        e.get("lastEventId").asText()))
                .toList();
        Outcome whatwg = underEverySplit(stream, SseOptions.whatwg(), entry.path("split_at"));
        assertThat(whatwg.events()).isEqualTo(events);
        assertThat(whatwg.failure()).isNull();
        assertThat(whatwg.retry().map(Duration::toMillis).orElse(-1L))
                .isEqualTo(entry.get("retry").asLong(-1));

        Outcome strict = underEverySplit(stream, SseOptions.strict(), entry.path("split_at"));
        if (INVALID_UTF8.contains(name)) {
            assertThat(strict.failure()).isEqualTo(SseException.Kind.INVALID_UTF8);
        } else {
            assertThat(strict.events()).isEqualTo(events);
            assertThat(strict.failure()).isEqualTo(TRUNCATED.contains(name) ? SseException.Kind.TRUNCATED : null);
        }
    }

    private static Outcome underEverySplit(byte[] stream, SseOptions options, JsonNode splitAt) {
        Outcome whole = Outcome.read(stream, options, Outcome.WHOLE);
        List<Supplier<IntSupplier>> splits = List.of(() -> Outcome.WHOLE, () -> sizes(splitAt), () -> () -> 1);
        for (Supplier<IntSupplier> split : splits) {
            assertThat(Outcome.read(stream, options, split.get())).isEqualTo(whole);
            assertThat(Outcome.feed(stream, options, split.get())).isEqualTo(whole);
        }
        return whole;
    }

    private static IntSupplier sizes(JsonNode splitAt) {
        Iterator<JsonNode> offsets = splitAt.iterator();
        int[] at = {0};
        return () -> {
            int from = at[0];
            at[0] = offsets.hasNext() ? offsets.next().asInt() : from;
            return at[0] > from ? at[0] - from : Integer.MAX_VALUE;
        };
    }

    private static void checkCapture(JsonNode entry) throws IOException {
        String name = entry.get("file").asText();
        byte[] body = Files.readAllBytes(CAPTURES.resolve(name));
        if (name.contains("/exec-")) {
            Outcome outcome = underEverySplit(body, SseOptions.strict(), JSON.missingNode());
            assertThat(outcome).isEqualTo(ReferenceDecoder.decode(body, SseOptions.strict()));
            assertThat(outcome.failure()).isNull();
            assertThat(outcome.events().get(outcome.events().size() - 1))
                    .matches(last ->
                            last.type().matches("exit|error") || last.data().contains("\"complete\""));
        } else if (name.endsWith(".body")) {
            assertRefused(body, body.length == 0 ? Kind.INCOMPLETE : Kind.NOT_SSE);
        } else if (!entry.has("original")) {
            assertRefused(body, Kind.ERROR_EVENT);
        } else {
            checkFile(
                    body,
                    Files.readAllBytes(CAPTURES.resolve(entry.get("original").asText())),
                    entry);
        }
    }

    private static void checkFile(byte[] body, byte[] original, JsonNode entry) throws IOException {
        if (entry.get("decodedBytes").asInt() != original.length) {
            assertRefused(body, Kind.SIZE_MISMATCH);
        } else if (entry.get("decodedEqualsOriginal").asBoolean()) {
            assertThat(decode(body, original.length, Outcome.WHOLE)).isEqualTo(original);
            assertThat(decode(body, original.length, () -> 1)).isEqualTo(original);
        } else {
            // The one loss that no decoder can see: the sender replaced bytes with as many others.
            assertThat(decode(body, original.length, Outcome.WHOLE))
                    .hasSameSizeAs(original)
                    .isNotEqualTo(original);
        }
    }

    private static void assertRefused(byte[] body, Kind kind) {
        assertThatThrownBy(() -> decode(body, 1 << 20, () -> 1))
                .isInstanceOfSatisfying(
                        FileStreamException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }

    private static byte[] decode(byte[] body, long cap, IntSupplier readSizes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        FileStreamDecoder.decode(Outcome.inPieces(body, readSizes), out, cap);
        return out.toByteArray();
    }

    private static Stream<JsonNode> entries(Path file) throws IOException {
        JsonNode entries = JSON.readTree(file.toFile());
        assertThat(entries).isNotEmpty();
        return entries.valueStream();
    }
}
