package dev.rivumi.request;

import static dev.rivumi.request.Requests.DEFAULT;
import static dev.rivumi.request.Requests.NARROW;
import static dev.rivumi.request.Requests.json;
import static dev.rivumi.request.Requests.problems;
import static dev.rivumi.request.Requests.toJson;
import static dev.rivumi.request.Requests.written;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RequestValidatorTest {
    private static final RequestValidator CUSTOM = RequestValidator.of(RequestPolicy.builder()
            .models(List.of("m"))
            .allowCheck("make", "test")
            .environment("java", List.of(List.of("mvn", "test")))
            .tokens(1_000, 600_000)
            .build());

    @Test
    void jsonAndTheBuilderMakeTheSameRequest() throws Exception {
        RunRequest parsed = CUSTOM.parse("""
                {"instruction": "Make the tests pass.", "model": "m", "files": {"test_calc.py": "t", "src/calc.py": "c"},
                 "allowedPaths": ["src/**"], "checks": [["python3", "-m", "pytest", "-q"]], "labels": {"b": "2", "a": "1"},
                 "limits": {"maxSteps": 12, "wallTimeSeconds": 180, "maxTokens": 500000, "maxCost": 0.1}}""");
        RunRequest built = CUSTOM.request("Make the tests pass.")
                .model("m")
                .file("src/calc.py", "c")
                .file("test_calc.py", "t")
                .allow("src/**")
                .check("python3", "-m", "pytest", "-q")
                .label("a", "1")
                .label("b", "2")
                .maxTokens(500_000)
                .maxCost(new BigDecimal("0.10"))
                .wallTime(Duration.ofMinutes(3))
                .maxSteps(12)
                .build();

        assertThat(written(built)).isEqualTo(written(parsed));
        assertThat(parsed.instruction()).isEqualTo("Make the tests pass.");
        assertThat(parsed.model()).contains("m");
        assertThat(parsed.environment()).isEmpty();
        assertThat(parsed.files())
                .containsExactly(SourceFile.text("src/calc.py", "c"), SourceFile.text("test_calc.py", "t"));
        assertThat(parsed.checks()).containsExactly(List.of("python3", "-m", "pytest", "-q"));
        assertThat(parsed.labels()).isEqualTo(Map.of("a", "1", "b", "2"));
        assertThat(parsed.limits()).hasToString("12 steps, 180 s, 500000 tokens, a cost of 0.1");
        assertThat(parsed.toString()).doesNotContain("tests pass");
    }

    @Test
    void allProblemsAreReportedAtOnceFromJsonAndFromTheBuilder() {
        List<String> expected = List.of(
                "invalid_instruction /instruction",
                "invalid_source_path /files/~1abs",
                "invalid_file_content /files/broken",
                "duplicate_source_path /files/a~1b",
                "invalid_allowed_path /allowedPaths/1",
                "check_argv_not_allowed /checks/0",
                "model_not_allowed /model",
                "invalid_limits /limits/maxSteps");
        String request = json(
                "instruction", "``",
                "files", "{`/abs`: ``, `broken`: `\\ud800`, `a`: ``, `a/b`: ``}",
                "allowedPaths", "[`b`, `..`]",
                "checks", "[[`rm`]]",
                "model", "`x`",
                "limits", "{`maxSteps`: 0}");
        RunRequest.Builder builder = DEFAULT.request("")
                .file("/abs", "")
                .file("broken", "\ud800")
                .file("a", "")
                .file("a/b", "")
                .allow("b", "..")
                .check("rm")
                .model("x")
                .maxSteps(0);

        assertThat(problems(() -> DEFAULT.parse(request))).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(problems(builder::build)).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void aRefusalIsTheFirstProblemPlusAllOfThem() throws Exception {
        RequestRefusedException refusal = catchThrowableOfType(
                RequestRefusedException.class,
                () -> DEFAULT.request("").file("a\n\033[2J", "").build());
        JsonNode json = Requests.MAPPER.readTree(refusal.toJson());

        assertThat(json.get("error").asText()).isEqualTo("invalid_instruction");
        assertThat(json.get("field").asText()).isEqualTo("/instruction");
        assertThat(json.get("message").asText()).contains("empty");
        assertThat(json.get("problems")).hasSize(2);
        assertThat(RequestRefusedException.fromJson(refusal.toJson()).problems())
                .isEqualTo(refusal.problems());
        assertThat(refusal.getMessage()).hasLineCount(2).doesNotContain("\033");
        assertThat(RequestRefusedException.fromJson("{\"error\": \"queue_full\", \"later\": 1}")
                        .code())
                .isEqualTo(RequestProblem.QUEUE_FULL);
    }

    @Test
    void contentIsKeptByteForByteThroughJson() throws Exception {
        byte[] binary = new byte[70_000];
        new Random(1).nextBytes(binary);
        String text = "\uFEFFa\r\nb\rc\t\"\\ e\u0301 é 😀\u2028\033".repeat(3000);
        RunRequest request = DEFAULT.request("x")
                .file("text", text)
                .file("nul", "a\0b")
                .file(SourceFile.binary("dir/binary", binary).withExecutable(true))
                .file(SourceFile.link("link", "dir/binary"))
                .build();

        RunRequest again = Requests.parse(DEFAULT, written(request).getBytes(UTF_8));

        assertThat(again.files()).isEqualTo(request.files());
        assertThat(again.files().get(3).content()).isEqualTo(ByteBuffer.wrap(text.getBytes(UTF_8)));
        assertThat(again.files().get(0).content().isReadOnly()).isTrue();
        assertThat(again.files()).extracting(SourceFile::isText).containsExactly(false, false, false, true);
    }

    @Test
    void thePoliciesHaveTheirDocumentedLimits() {
        assertThat(figures(RequestPolicy.defaults()))
                .isEqualTo(
                        "[200000, 134217728, 2147483648, 201326592, 100000, 1000, 16, 30 steps, 600 s, 500 steps, 21600 s]");
        assertThat(figures(RequestPolicy.narrow()))
                .isEqualTo("[32, 64000, 512000, 768000, 32000, 32, 4, 12 steps, 180 s, 20 steps, 220 s]");
        assertThat(RequestPolicy.narrow().environments().get("default"))
                .extracting(argv -> String.join(" ", argv))
                .containsExactly(
                        "git diff --check",
                        "python3 -m pytest -q",
                        "python3 -m compileall -q .",
                        "python3 -m unittest discover");
        assertThatThrownBy(() -> RequestPolicy.builder().steps(10, 5)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void capsCountDecodedBytesAndAdmitExactlyTheCap() {
        String atCap = "é".repeat(32_000);
        RunRequest.Builder full = NARROW.request("x");
        IntStream.range(0, 8).forEach(i -> full.file("f" + i, atCap));

        assertThat(NARROW.parse(json("files", "{`a`: `" + "\\u00e9".repeat(32_000) + "`}"))
                        .totalBytes())
                .isEqualTo(64_000);
        assertThat(problems(() -> NARROW.parse(json("files", toJson(Map.of("a", atCap + "x"))))))
                .containsExactly("source_file_too_large /files/a");
        assertThat(problems(() -> NARROW.parse(json("files", toJson(Map.of("a", "x".repeat(700_000))), "checks", "1"))))
                .containsExactly("source_file_too_large /files/a", "check_argv_not_allowed /checks");
        assertThat(full.build().totalBytes()).isEqualTo(512_000);
        assertThat(problems(() -> full.file("more", "x").build())).containsExactly("source_tree_too_large /files");
    }

    @Test
    void theLargestFileFitsAsWrappedBase64() {
        int cap = 2 << 20;
        RequestValidator validator =
                RequestValidator.of(RequestPolicy.builder().maxFileBytes(cap).build());
        Base64.Encoder encoder = Base64.getMimeEncoder(64, new byte[] {'\r', '\n'});
        for (int size : new int[] {cap, cap + 1}) {
            String files = toJson(List.of(Map.of("path", "a", "base64", encoder.encodeToString(new byte[size]))));
            assertThat(problems(() -> validator.parse(json("files", files))))
                    .isEqualTo(size == cap ? List.of() : List.of("source_file_too_large /files/0/base64"));
        }
    }

    @Test
    void theNarrowPolicyAdmitsTextAlone() {
        String files =
                "[{`path`: `a`, `base64`: `YQ==`}, {`path`: `b`, `link`: `a`}, {`path`: `c`, `content`: `\\u0000`},"
                        + " {`path`: `d`, `content`: `ok`, `executable`: true}]";

        assertThat(problems(() -> NARROW.parse(json("files", files))))
                .containsExactly(
                        "invalid_file_content /files/0/base64",
                        "invalid_file_content /files/1/link",
                        "invalid_file_content /files/2/content");
    }

    @Test
    void checksAreThoseOfTheChosenEnvironment() {
        assertThat(problems(() -> CUSTOM.parse(json("checks", "[[`mvn`, `test`]]", "environment", "`java`"))))
                .isEmpty();
        assertThat(problems(() -> CUSTOM.parse(json("checks", "[[`make`, `test`], [`mvn`, `test`]]"))))
                .containsExactly("check_argv_not_allowed /checks/1");
        assertThatThrownBy(() -> CUSTOM.request("x")
                        .environment("java")
                        .check("make", "test")
                        .build())
                .hasMessageContaining("[\"mvn\",\"test\"]");
    }

    @Test
    void aRequestFromALaxerPolicyIsHeldToTheHostsAndGetsItsDefaults() {
        RequestPolicy client = RequestPolicy.defaults().leftToServer();
        RunRequest lax = RequestValidator.of(client)
                .request("x")
                .check("sh", "-c", "anything")
                .model("any")
                .environment("any")
                .maxSteps(9_999)
                .build();
        RunRequest plain = DEFAULT.request("x").file("a", "a").build();

        assertThat(problems(() -> DEFAULT.validate(lax))).hasSize(3);
        assertThat(problems(
                        () -> RequestValidator.of(client.toBuilder().build()).validate(lax)))
                .hasSize(3);
        assertThat(problems(() ->
                        DEFAULT.validate(lax.toBuilder().environment("default").build())))
                .contains("check_argv_not_allowed /checks/0");
        assertThat(DEFAULT.validate(plain)).isSameAs(plain);
        assertThat(NARROW.validate(plain).limits().maxSteps()).isEqualTo(12);
        assertThat(CUSTOM.validate(plain).limits().maxTokens()).hasValue(1_000);
        assertThat(plain.limits().maxTokens()).isEmpty();
    }

    @Test
    void problemsAreBounded() {
        assertThat(problems(() -> DEFAULT.parse(json("allowedPaths", toJson(Collections.nCopies(500, "/"))))))
                .hasSize(100);
    }

    @Test
    void aFolderNeedsTheRuntime() {
        assertThatThrownBy(() -> DEFAULT.request("x").directory(Path.of(".")))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("rivumi-runtime");
    }

    @Test
    void nothingOutsideThePackageCanConstructARequest() {
        assertThat(RunRequest.class.getConstructors()).isEmpty();
        assertThat(RunRequest.Builder.class.getConstructors()).isEmpty();
    }

    private static String figures(RequestPolicy p) {
        return List.of(
                        p.maxFiles(),
                        p.maxFileBytes(),
                        p.maxTotalBytes(),
                        p.maxRequestBytes(),
                        p.maxInstructionCharacters(),
                        p.maxAllowedPaths(),
                        p.maxChecks(),
                        p.defaultLimits(),
                        p.maxLimits())
                .toString();
    }
}
