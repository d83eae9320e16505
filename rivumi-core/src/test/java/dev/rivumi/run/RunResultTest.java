package dev.rivumi.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.request.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunResultTest {
    private static final RunResult FULL = RunResult.builder("r1")
            .reason(RunReason.CHECKS_FAILED)
            .message("A check failed.")
            .answer("Done €")
            .patch("diff --git …")
            .changes(Changes.of(List.of(
                    FileChange.added(SourceFile.binary("new.bin", new byte[] {0, -1})),
                    FileChange.deleted(SourceFile.text("gone.txt", "")),
                    FileChange.modified(
                            SourceFile.text("a.txt", "a"),
                            SourceFile.text("a.txt", "b\r\n").withExecutable(true)))))
            .droppedFiles(List.of("out/"))
            .checks(List.of(CheckResult.of(List.of("git", "diff", "--check"), 2, "a.txt:1\n")))
            .agent(AgentOutput.of(0, "out", "err"))
            .usage(Usage.of(3, 900, 80))
            .protections(List.of("non_root"))
            .cleanup(new Cleanup(true, false))
            .owner("acme")
            .labels(Map.of("team", "a"))
            .attempt(2)
            .submittedAt(Instant.parse("2026-01-02T03:04:05Z"))
            .startedAt(Instant.parse("2026-01-02T03:04:06.5Z"))
            .finishedAt(Instant.parse("2026-01-02T03:04:07Z"))
            .imageDigest("sha256:example")
            .build();

    @Test
    void theStoredFormatIsFixed() throws IOException {
        ByteArrayOutputStream streamed = new ByteArrayOutputStream();
        FULL.writeJson(streamed);

        String withNewFields = stored().replace(
                        "\"outputTokens\":80",
                        "\"outputTokens\":80,\"cachedInputTokens\":0,\"cacheWriteTokens\":0,\"reasoningTokens\":0")
                .replace(",\"checks\":", ",\"warnings\":[],\"checks\":")
                .replace("}],\"agent\":", ",\"durationMillis\":0}],\"agent\":");

        assertThat(FULL.toBuilder().build().toJson()).isEqualTo(withNewFields).isEqualTo(streamed.toString(UTF_8));
        assertThat(RunResult.fromJson(stored()).toJson()).isEqualTo(withNewFields);
        assertThat(RunResult.fromJson(stored()).changes()).isEqualTo(FULL.changes());
    }

    @Test
    void aLaterReleasesFieldsAndReasonsAreTolerated() throws IOException {
        String later = stored().replace("{\"", "{\"later\":[{}],\"").replace("\"later\":[{}],\"team", "\"team");

        assertThat(RunResult.fromJson(later)).isEqualTo(FULL);
        RunResult unknown = RunResult.fromJson(later.replace("checks_failed", "eaten_by_a_grue"));
        assertThat(unknown.status()).isEqualTo(RunStatus.FAILED);
        assertThat(unknown.reason()).isEmpty();
    }

    @Test
    void usageKeepsItsPartsItsModelAndEveryDigitOfItsCost() {
        Usage usage = Usage.of(3, 900, 80)
                .withParts(600, 100, 32)
                .withModel("m")
                .withCost(new BigDecimal("1234.000000000000000001"));
        String json = FULL.toBuilder().usage(usage).build().toJson();

        assertThat(RunResult.fromJson(json).usage()).isEqualTo(usage);
        assertThat(RunResult.fromJson(json).usage().model()).contains("m");
        assertThatThrownBy(() -> RunResult.fromJson(json.replace("1234.000000000000000001", "1e999999999")))
                .hasMessageContaining("cost");
    }

    @Test
    void testsAndDurationsReadBackTheSame() {
        TestSummary tests = new TestSummary(3, List.of("a"), List.of("b"), List.of("c"), List.of("d"), List.of("e"));
        CheckResult check = FULL.checks().get(0).withDuration(Duration.ofMillis(1234));

        RunResult read = RunResult.fromJson(
                FULL.toBuilder().tests(tests).checks(List.of(check)).build().toJson());

        assertThat(read.tests()).contains(tests);
        assertThat(read.checks().get(0).duration()).hasMillis(1234);
        assertThat(FULL.toJson()).doesNotContain("\"tests\"");
    }

    @Test
    void aRunThatHasNotEndedHasNoReason() {
        RunResult running = FULL.toBuilder().status(RunStatus.RUNNING).build();

        assertThat(running.toJson()).contains("\"status\":\"running\",\"reason\":null");
        assertThat(RunResult.fromJson(running.toJson())).isEqualTo(running);
        assertThat(RunResult.fromJson("{\"runId\": \"r\", \"status\": \"queued\"}"))
                .isEqualTo(RunResult.builder("r").build());
    }

    @Test
    void onlyThreeReasonsCompleteARun() {
        assertThat(Arrays.stream(RunReason.values()).filter(reason -> reason.status() != RunStatus.FAILED))
                .extracting(reason -> reason.id() + " " + reason.status().id())
                .containsExactly(
                        "verified completed", "no_changes completed", "unchecked completed", "cancelled cancelled");
    }

    @ParameterizedTest
    @CsvSource({
        "'\"path\":\"a.txt\"', '\"path\":\"../a.txt\"'",
        "'\"path\":\"a.txt\"', '\"path\":\".git/hooks/pre-commit\"'",
        "'\"path\":\"a.txt\"', '\"path\":\"gone.txt\"'",
        "100755, 160000",
        "'\"content\"', '\"other\"'",
        "'\"status\"', '\"other\"'",
        "'\"exitCode\":2', '\"exitCode\":4294967296'",
        "'\"exitCode\":2,', ''",
        "AP8=\"}]}, AP8=\"}]"
    })
    void aMalformedOrHostileResultIsRefused(String from, String to) throws IOException {
        String json = stored().replace(from, to);

        assertThatThrownBy(() -> RunResult.fromJson(json)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aPatchAsLargeAsThePolicyAllowsReadsBack() {
        RunResult large = RunResult.builder("r").patch("x".repeat(32 << 20)).build();

        assertThat(RunResult.fromJson(large.toJson()).patch().length()).isEqualTo(32 << 20);
    }

    @Test
    void eventsAndPagesSurviveJson() {
        RunEvent event = RunEvent.of("r", 7, Instant.EPOCH, RunEvent.AGENT_PROGRESS, "a\nb\033", Map.of("k", "v"));
        RunPage page = RunPage.fromJson(RunPage.of(List.of(FULL), "next").toJson());

        assertThat(event.toJson()).isEqualTo("""
                {"runId":"r","sequence":7,"time":"1970-01-01T00:00:00Z","type":"agent_progress",\
                "message":"a\\nb\\u001B","attributes":{"k":"v"}}""");
        assertThat(RunEvent.fromJson(event.toJson().replace("{\"runId", "{\"later\":1,\"runId")))
                .isEqualTo(event);
        assertThat(event).hasToString("r #7 agent_progress: a\\nb\\u001b");
        assertThat(page.runs()).containsExactly(FULL);
        assertThat(page.nextCursor()).contains("next");
    }

    @Test
    void untrustedTextCannotForgeLinesOrDriveATerminal() {
        String hostile = "ok\r\n\tERROR\033]0;x\007\u009b2J\rover\u202e\u2028\ud800 é😀";
        String rest = "ERROR\\u001b]0;x\\u0007\\u009b2J\\rover\\u202e\\u2028\\ud800 é😀";

        assertThat(UntrustedText.line(hostile)).isEqualTo("ok\\r\\n\\t" + rest);
        assertThat(UntrustedText.block(hostile)).isEqualTo("ok\r\n\t" + rest);
        assertThat(UntrustedText.line("😀😀😀", 2)).isEqualTo("😀😀...");
    }

    @Test
    void optionsAndQueriesRefuseWhatAStoreCouldNotKeep() {
        RunQuery query = RunQuery.all()
                .withOwner("o")
                .withLabel("a", "1")
                .withLabel("b", "2")
                .withLimit(5);

        assertThat(query.withStatus(RunStatus.FAILED).withCursor("c").labels()).hasSize(2);
        assertThatThrownBy(() -> query.withLimit(1001)).isInstanceOf(IllegalArgumentException.class);
        assertThat(SubmitOptions.defaults()
                        .withIdempotencyKey("k")
                        .withOwner("o")
                        .idempotencyKey())
                .contains("k");
        for (String bad : List.of("", "a\0", "x".repeat(256))) {
            assertThatThrownBy(() -> SubmitOptions.defaults().withOwner(bad))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    private static String stored() throws IOException {
        try (InputStream in = RunResultTest.class.getResourceAsStream("stored-result.json")) {
            return new String(in.readAllBytes(), UTF_8).strip();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void aResultAsWindowsSavesItIsRead(String charset) throws Exception {
        RunResult result = RunResult.builder("r").answer("café 😀").build();
        String saved = "\uFEFF" + result.toJson() + "\r\n";

        assertThat(RunResult.fromJson(new ByteArrayInputStream(saved.getBytes(charset))))
                .isEqualTo(result);
        assertThat(RunResult.fromJson(saved)).isEqualTo(result);
    }

    @Test
    void brokenTextInAResultIsRefusedNotReplaced() {
        String json = RunResult.builder("r")
                .changes(Changes.of(List.of(FileChange.added(SourceFile.text("a", "café")))))
                .build()
                .toJson();
        byte[] halfAPair = json.getBytes(UTF_16LE);
        halfAPair[2 * json.indexOf('é') + 1] = (byte) 0xDC;

        for (byte[] broken : List.of(json.getBytes(ISO_8859_1), halfAPair)) {
            assertThatThrownBy(() -> RunResult.fromJson(new ByteArrayInputStream(broken)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("UTF-8");
        }
    }

    @Test
    void aWholeNumberMayHaveAPoint() {
        String json = "{\"runId\": \"r\", \"status\": \"queued\", \"attempt\": %s}";

        assertThat(RunResult.fromJson(json.formatted("2.0")).attempt()).isEqualTo(2);
        for (String notWhole : List.of("2.5", "1e999999999", "1e-999999999", "\"2\"")) {
            assertThatThrownBy(() -> RunResult.fromJson(json.formatted(notWhole)))
                    .hasMessageContaining("'attempt'");
        }
    }
}
