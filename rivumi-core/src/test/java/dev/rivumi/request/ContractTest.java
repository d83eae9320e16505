package dev.rivumi.request;

import static dev.rivumi.request.Requests.DEFAULT;
import static dev.rivumi.request.Requests.json;
import static dev.rivumi.request.Requests.problems;
import static dev.rivumi.request.Requests.toJson;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.rivumi.core.tree.Content;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the validator and the published schema to one table of cases. */
class ContractTest {
    private static final Schema SCHEMA = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(RequestValidator.jsonSchema());
    private static final String DIGEST = "`" + "0a".repeat(32) + "`";
    private static final String GIT_CHECK = "[`git`, `diff`, `--check`]";

    static Stream<String> accepted() {
        return Stream.of(
                json(),
                json("files", "{`src/a b.py`: ``, `.env.example`: `x`, `日本語/Makefile`: `\\ud83d\\ude00`}"),
                json("files", "[{`content`: `x`, `executable`: true, `path`: `run`}, {`path`: `l`, `link`: `./run`}]"),
                json("files", "[{`path`: `a`, `base64`: `AP8=\\r\\n`}, {`path`: `b`, `base64`: `AP8`}]"),
                json("files", "[{`path`: `a`, `content`: `x`, `base64`: null, `link`: null, `executable`: null}]"),
                json("files", "[{`path`: `a`, `sha256`: `" + Content.EMPTY.digest() + "`, `size`: 0}]"),
                json("repository", "[{`path`: `pack`, `base64`: `AP8=`}]", "warnings", "[`Left out 'a'.`]"),
                json("files", "[{`path`: `l`, `link`: `/etc`}, {`path`: `L`, `link`: `..`}]"),
                json("allowedPaths", "[`src/**`, `**/src/main/**`, `*.py`, `!src/gen`, `docs/`, `app/[id]/a?.tsx`]"),
                json("allowedPaths", toJson(nCopies(1000, "a"))),
                json("checks", nCopies(16, GIT_CHECK).toString()),
                json("instruction", toJson("😀".repeat(100_000))),
                json("mayChangeTests", "true", "mustFailFirst", "false", "limits", "{`checkTimeSeconds`: 21600}"),
                json("mustFailFirst", "true", "checks", "[[`git`, `diff`, `--check`]]"),
                json("model", "null", "environment", "`default`", "labels", "null", "limits", "null"),
                json("labels", toJson(Map.of("n".repeat(128), "v".repeat(256), "équipe", ""))),
                json("hiddenFiles", "{`tests/test_a.py`: `x`}", "checks", "[" + GIT_CHECK + "]"),
                json("keep", "[`reports/**`, `!reports/raw`]", "checks", "[" + GIT_CHECK + "]"),
                json("hiddenFiles", "null"),
                json("limits", "{`maxCost`: 0.25}"),
                json("limits", "{`maxSteps`: 500, `wallTimeSeconds`: 21600, `maxTokens`: 5000000000}"),
                json("limits", "{`maxSteps`: 12.0, `wallTimeSeconds`: 1e2, `maxTokens`: null}"));
    }

    static Stream<Arguments> refusedByBoth() {
        return Stream.of(
                arguments("[]", "invalid_json"),
                arguments(json("command", "[`sh`]"), "unknown_field /command"),
                arguments(json("image", "{`a`: [1]}"), "unknown_field /image"),
                arguments(json("limits", "{`memory`: 1}"), "unknown_field /limits/memory"),
                arguments(json("files", "[{`path`: `a`, `content`: ``, `mode`: 7}]"), "unknown_field /files/0/mode"),
                arguments(json("instruction", null), "invalid_instruction /instruction"),
                arguments(json("instruction", "null"), "invalid_instruction /instruction"),
                arguments(json("instruction", "7"), "invalid_instruction /instruction"),
                arguments(json("instruction", "` \\n`"), "invalid_instruction /instruction"),
                arguments(json("instruction", "`a\\u0000`"), "invalid_instruction /instruction"),
                arguments(json("instruction", toJson("x".repeat(100_001))), "invalid_instruction /instruction"),
                arguments(json("files", null), "invalid_source_path /files"),
                arguments(json("files", "`a`"), "invalid_source_path /files"),
                arguments(json("files", "[`a`]"), "invalid_source_path /files/0"),
                arguments(json("files", "[{`content`: ``}]"), "invalid_source_path /files/0/path"),
                arguments(json("files", "{`../~a`: ``}"), "invalid_source_path /files/..~1~0a"),
                arguments(json("files", "[{`path`: `l`, `link`: ``}]"), "invalid_source_path /files/0/link"),
                arguments(json("files", "{`a`: null}"), "invalid_file_content /files/a"),
                arguments(json("files", "{`a`: {`content`: `x`}}"), "invalid_file_content /files/a"),
                arguments(json("files", "[{`path`: `a`}]"), "invalid_file_content /files/0"),
                arguments(
                        json("files", "[{`path`: `a`, `content`: ``, `link`: `b`}]"), "invalid_file_content /files/0"),
                arguments(json("files", "[{`path`: `a`, `base64`: `a-_b`}]"), "invalid_file_content /files/0/base64"),
                arguments(
                        json("files", "[{`path`: `a`, `content`: ``, `executable`: `yes`}]"),
                        "invalid_file_content /files/0/executable"),
                arguments(
                        json("files", "[{`path`: `a`, `link`: `b`, `executable`: true}]"),
                        "invalid_file_content /files/0/link"),
                arguments(json("files", numbered(200_001)), "source_tree_too_large /files"),
                arguments(json("files", "[{`path`: `a`, `sha256`: " + DIGEST + "}]"), "invalid_file_content /files/0"),
                arguments(
                        json("files", "[{`path`: `a`, `sha256`: `ab`, `size`: 1}]"),
                        "invalid_file_content /files/0/sha256"),
                arguments(
                        json("files", "[{`path`: `a`, `sha256`: " + DIGEST + ", `size`: -1}]"),
                        "invalid_file_content /files/0/size"),
                arguments(json("repository", "1"), "invalid_source_path /repository"),
                arguments(
                        json("repository", "[{`path`: `../a`, `content`: ``}]"),
                        "invalid_source_path /repository/0/path"),
                arguments(json("warnings", "[`a`, `\\u001b[2J`]"), "invalid_warnings /warnings/1"),
                arguments(json("warnings", toJson(nCopies(1001, "a"))), "invalid_warnings /warnings"),
                arguments(json("allowedPaths", null), "invalid_allowed_path /allowedPaths"),
                arguments(json("allowedPaths", "`src/**`"), "invalid_allowed_path /allowedPaths"),
                arguments(json("allowedPaths", toJson(nCopies(1001, "a"))), "invalid_allowed_path /allowedPaths"),
                arguments(json("allowedPaths", "[`a`, 1]"), "invalid_allowed_path /allowedPaths/1"),
                arguments(json("allowedPaths", "[`../**`]"), "invalid_allowed_path /allowedPaths/0"),
                arguments(json("allowedPaths", "[`**.py`]"), "invalid_allowed_path /allowedPaths/0"),
                arguments(json("checks", null), "check_argv_not_allowed /checks"),
                arguments(json("checks", nCopies(17, GIT_CHECK).toString()), "check_argv_not_allowed /checks"),
                arguments(json("checks", "[`git diff --check`]"), "check_argv_not_allowed /checks/0"),
                arguments(json("checks", "[[]]"), "check_argv_not_allowed /checks/0"),
                arguments(json("checks", "[[`git`, `diff`, `--check`, 1]]"), "check_argv_not_allowed /checks/0"),
                arguments(json("model", "1"), "model_not_allowed /model"),
                arguments(json("environment", "{}"), "environment_not_allowed /environment"),
                arguments(json("labels", "[]"), "invalid_labels /labels"),
                arguments(json("labels", numbered(33)), "invalid_labels /labels"),
                arguments(json("labels", "{`a`: 1}"), "invalid_labels /labels/a"),
                arguments(json("labels", "{`a`: `x\\ny`}"), "invalid_labels /labels/a"),
                arguments(json("labels", "{``: `x`}"), "invalid_labels /labels/"),
                arguments(json("labels", toJson(Map.of("a", "v".repeat(257)))), "invalid_labels /labels/a"),
                arguments(json("limits", "3"), "invalid_limits /limits"),
                arguments(json("limits", "{`maxSteps`: 0}"), "invalid_limits /limits/maxSteps"),
                arguments(json("limits", "{`maxSteps`: 501}"), "invalid_limits /limits/maxSteps"),
                arguments(json("limits", "{`maxSteps`: 1.5}"), "invalid_limits /limits/maxSteps"),
                arguments(json("limits", "{`maxSteps`: `12`}"), "invalid_limits /limits/maxSteps"),
                arguments(json("limits", "{`maxSteps`: 4294967297}"), "invalid_limits /limits/maxSteps"),
                arguments(json("mayChangeTests", "`yes`"), "invalid_json /mayChangeTests"),
                arguments(json("limits", "{`checkTimeSeconds`: 21601}"), "invalid_limits /limits/checkTimeSeconds"),
                arguments(json("limits", "{`wallTimeSeconds`: 21601}"), "invalid_limits /limits/wallTimeSeconds"),
                arguments(json("limits", "{`maxCost`: 0}"), "invalid_limits /limits/maxCost"),
                arguments(json("limits", "{`maxCost`: `1`}"), "invalid_limits /limits/maxCost"),
                arguments(json("limits", "{`maxCost`: 1e30}"), "invalid_limits /limits/maxCost"),
                arguments(json("limits", "{`maxTokens`: -1}"), "invalid_limits /limits/maxTokens"),
                arguments(json("limits", "{`maxTokens`: 1e30}"), "invalid_limits /limits/maxTokens"));
    }

    static Stream<Arguments> beyondASchema() {
        return Stream.of(
                arguments(json("files", "{`a`: ``, `a`: ``}"), "duplicate_source_path /files/a"),
                arguments(json("files", "{`a`: ``, `a/b`: ``}"), "duplicate_source_path /files/a~1b"),
                arguments(json("files", "{`a`: `\\ud800`}"), "invalid_file_content /files/a"),
                arguments(json("files", "[{`path`: `a`, `base64`: `A`}]"), "invalid_file_content /files/0/base64"),
                arguments(json("files", "[{`path`: `l`, `link`: `\\u0000`}]"), "invalid_source_path /files/0/link"),
                arguments(
                        json("files", "{`src/a`: ``}", "allowedPaths", "[`src`]"),
                        "invalid_allowed_path /allowedPaths/0"),
                arguments(
                        json("files", "[{`path`: `a`, `sha256`: " + DIGEST + ", `size`: 1}]"),
                        "content_missing /files/0/sha256"),
                arguments(json("instruction", "`\\udc00`"), "invalid_instruction /instruction"),
                arguments(json("checks", "[[`git`, `diff`]]"), "check_argv_not_allowed /checks/0"),
                arguments(json("checks", "[[`git diff`, `--check`]]"), "check_argv_not_allowed /checks/0"),
                arguments(json("checks", "[[`git`, `diff`, `--check`, ``]]"), "check_argv_not_allowed /checks/0"),
                arguments(json("mustFailFirst", "true"), "check_argv_not_allowed /checks"),
                arguments(json("model", "`unlisted`"), "model_not_allowed /model"),
                arguments(json("environment", "`unlisted`"), "environment_not_allowed /environment"),
                arguments(json("checks", "[], `checks`: []"), "invalid_json /checks"),
                arguments(json("labels", "{`a`: `1`, `a`: `2`}"), "invalid_json /labels/a"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("accepted")
    void bothAcceptAndWhatIsWrittenReadsBackTheSame(String request) throws Exception {
        String written = Requests.written(DEFAULT.parse(request));

        assertThat(SCHEMA.validate(request, InputFormat.JSON)).isEmpty();
        assertThat(SCHEMA.validate(written, InputFormat.JSON)).isEmpty();
        assertThat(Requests.written(DEFAULT.parse(written))).isEqualTo(written);
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("refusedByBoth")
    void bothRefuse(String request, String problem) {
        assertThat(problems(() -> DEFAULT.parse(request))).containsExactly(problem);
        assertThat(SCHEMA.validate(request, InputFormat.JSON)).isNotEmpty();
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("beyondASchema")
    void onlyTheValidatorRefuses(String request, String problem) {
        assertThat(problems(() -> DEFAULT.parse(request))).containsExactly(problem);
        assertThat(SCHEMA.validate(request, InputFormat.JSON)).isEmpty();
    }

    @Test
    void bothJudgeRandomPathsAndPatternsAlike() {
        List<String> pieces = List.of(
                "a", "a", "é", "/", "/", ".", ".", "*", "**", "?", "!", " ", ".git", ".GiT", "git~1", ":", "C:", "\\",
                "\t");
        Random random = new Random(1);
        int accepted = 0;
        for (int i = 0; i < 4000; i++) {
            String text = toJson(random.ints(random.nextInt(6), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining()));
            for (String request :
                    List.of(json("files", "{" + text + ": ``}"), json("allowedPaths", "[" + text + "]"))) {
                boolean valid = problems(() -> DEFAULT.parse(request)).isEmpty();
                assertThat(SCHEMA.validate(request, InputFormat.JSON).isEmpty())
                        .as(request)
                        .isEqualTo(valid);
                accepted += valid ? 1 : 0;
            }
        }
        assertThat(accepted).isBetween(2000, 6000);
    }

    @Test
    void theSchemaStatesTheDefaultPolicysDefaults() throws Exception {
        JsonNode schema = Requests.MAPPER.readTree(RequestValidator.jsonSchema());
        RunLimits limits = DEFAULT.parse(json()).limits();

        assertThat(schema.at("/properties/limits/properties/maxSteps/default").asInt())
                .isEqualTo(limits.maxSteps());
        assertThat(schema.at("/properties/limits/properties/wallTimeSeconds/default")
                        .asLong())
                .isEqualTo(limits.wallTime().toSeconds());
        assertThat(schema.at("/$defs/text/maxLength").asInt())
                .isEqualTo(DEFAULT.policy().maxFileBytes());
    }

    private static String numbered(int count) {
        return IntStream.range(0, count).mapToObj(i -> "`f" + i + "`: ``").collect(Collectors.joining(",", "{", "}"));
    }
}
