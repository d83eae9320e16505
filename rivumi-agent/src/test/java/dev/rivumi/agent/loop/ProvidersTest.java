package dev.rivumi.agent.loop;

import static dev.rivumi.agent.model.ModelClient.Api.CHAT_COMPLETIONS;
import static dev.rivumi.agent.model.ModelClient.Api.MESSAGES;
import static dev.rivumi.agent.model.ModelClient.Api.RESPONSES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.openai.core.ObjectMappers;
import com.openai.models.responses.ResponseCreateParams;
import com.openai.models.responses.ResponseInputItem;
import dev.rivumi.agent.model.ModelClient.Api;
import dev.rivumi.agent.model.ModelException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What real providers do, each played by a mock that enforces the provider's rule. No test sets anything. */
class ProvidersTest extends ProviderFixture {
    private static final Answer WRITE = chat(writeCall("abcdefghi", "a"), "tool_calls");
    private static final Answer FLOOD =
            chat("`tool_calls`:[{`function`:{`name`:`run_command`,`arguments`:{`command`:`flood`}}}]", "tool_calls");
    private static final String REASONING =
            "{`type`:`reasoning`,`id`:`rs_1`,`summary`:[],`encrypted_content`:`sealed`}";
    private static final String WRITE_ITEM =
            "{`type`:`function_call`,`id`:`fc_1`,`call_id`:`c1`,`name`:`write_file`,`arguments`:" + writing("a") + "}";
    private static final String DONE_ITEM = "{`type`:`message`,`id`:`msg_1`,`role`:`assistant`,`status`:`completed`,"
            + "`content`:[{`type`:`output_text`,`text`:`Done.`,`annotations`:[]}]}";

    @Test
    void openAiTakesToolsOnlyOverResponsesAndItsSdkReadsWhatIsSent() throws Exception {
        maxSteps = 3;
        rule = call -> {
            if (call.body().has("max_tokens")) {
                return error(400, "Unsupported parameter: 'max_tokens' is not supported with this model.");
            } else if (!call.path().equals("/v1/responses")) {
                return error(400, "Function tools are not supported for m in /v1/chat/completions. Use /v1/responses.");
            }
            return call.body().path("input").size() == 1
                    ? response(REASONING, DONE_ITEM, WRITE_ITEM)
                    : response(DONE_ITEM);
        };

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo("Done.");

        assertThat(workspace.files).containsOnlyKeys("a");
        ResponseCreateParams.Body sent = ObjectMappers.jsonMapper()
                .readValue(lastBody().toString(), ResponseCreateParams.Body.class)
                .validate();
        assertThat(lastBody().fieldNames())
                .toIterable()
                .containsOnly(
                        "model", "stream", "instructions", "input", "tools", "store", "include", "max_output_tokens");
        assertThat(sent.store()).contains(false);
        assertThat(sent.maxOutputTokens()).isPresent();
        assertThat(sent.include().orElseThrow()).hasToString("[reasoning.encrypted_content]");
        assertThat(sent.tools().orElseThrow()).allMatch(tool -> tool.isFunction());
        List<ResponseInputItem> input = sent.input().orElseThrow().asResponse();
        assertThat(input).hasSize(6);
        assertThat(input.get(1).asReasoning().encryptedContent()).contains("sealed");
        assertThat(input.get(3).asFunctionCall().callId()).isEqualTo("c1");
        assertThat(input.get(4).isFunctionCallOutput()).isTrue();
    }

    @Test
    void reasoningThatCannotBeHandedBackTakesTheIdsWithIt() throws Exception {
        rule = call -> {
            if (call.body().has("include")) {
                return answer(400, "{`error`:{`message`:`Encrypted content is not supported.`,`param`:`include`}}");
            }
            return call.body().path("input").size() == 1
                    ? response(REASONING.replace("`sealed`", "null"), DONE_ITEM, WRITE_ITEM)
                    : response(DONE_ITEM);
        };

        assertThat(run(RESPONSES)).isEqualTo("Done.");

        assertThat(calls).hasSize(3);
        assertThat(lastBody().path("input").findValues("id")).isEmpty();
    }

    @Test
    void aServerWithoutResponsesOrStreamsIsStillUsed() throws Exception {
        rule = call -> call.path().endsWith("/responses")
                ? error(404, "Resource not found")
                : call.body().path("stream").asBoolean()
                        ? answer(400, "{`error`:{`message`:`Verify your organization.`,`param`:`stream`}}")
                        : DONE;

        assertThat(run(RESPONSES)).isEqualTo("Done.");
    }

    @Test
    void anthropicBindsThinkingToAllThatCameBefore() throws Exception {
        maxSteps = 30;
        rule = call -> {
            JsonNode messages = call.body().path("messages").deepCopy();
            messages.findParents("cache_control")
                    .forEach(block ->
                            block.properties().removeIf(field -> field.getKey().equals("cache_control")));
            StringBuilder prefix = new StringBuilder()
                    .append(call.body().path("system"))
                    .append(call.body().path("tools"));
            for (JsonNode message : messages) {
                if (message.findValues("signature").stream()
                        .anyMatch(signature ->
                                signature.asInt() != prefix.toString().hashCode())) {
                    return error(400, "The block is bound to a different conversation.");
                }
                prefix.append(message);
            }
            String thinking = "{`type`:`thinking`,`thinking`:`Hm.`,`signature`:`"
                    + prefix.toString().hashCode() + "`},";
            return answer(
                    200,
                    "{`content`:[" + thinking
                            + (calls.size() < 16
                                    ? "{`type`:`tool_use`,`name`:`run_command`,`input`:{`command`:`flood`}}]}"
                                    : "{`type`:`text`,`text`:`Done.`}]}"));
        };

        assertThat(run(MESSAGES)).isEqualTo("Done.");

        assertThat(lastBody().toString()).contains("dropped to save space", "signature");
    }

    static Stream<Arguments> refusals() {
        String toolUse = "{`type`:`tool_use`,`id`:`t`,`name`:`write_file`,`input`:{`path`:`a`,`content`:`half`}}";
        return Stream.of(
                Arguments.of(CHAT_COMPLETIONS, chat(writeCall("c", "a"), "content_filter")),
                Arguments.of(CHAT_COMPLETIONS, chat("`refusal`:`I cannot help.`", "stop")),
                Arguments.of(
                        CHAT_COMPLETIONS,
                        stream(
                                delta(writeCall("c", "a")),
                                "{`choices`:[{`finish_reason`:`content_filter`}]}",
                                "[DONE]")),
                Arguments.of(
                        RESPONSES,
                        response("{`type`:`message`,`content`:[{`type`:`refusal`,`refusal`:`No.`}]}", WRITE_ITEM)),
                Arguments.of(
                        RESPONSES,
                        answer(
                                200,
                                "{`status`:`incomplete`,`incomplete_details`:{`reason`:`content_filter`},`output`:["
                                        + WRITE_ITEM + "]}")),
                Arguments.of(MESSAGES, answer(200, "{`stop_reason`:`refusal`,`content`:[" + toolUse + "]}")),
                Arguments.of(
                        MESSAGES,
                        stream(
                                "{`type`:`content_block_start`,`index`:0,`content_block`:" + toolUse + "}",
                                "{`type`:`message_delta`,`delta`:{`stop_reason`:`refusal`}}",
                                "{`type`:`message_stop`}")));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void aRefusalIsNeitherCarriedOutNorSentAgain(Api api, Answer refusal) {
        script(refusal);

        assertThatThrownBy(() -> run(api)).isInstanceOf(ModelException.class).hasMessageContaining("refused");

        assertThat(calls).hasSize(1);
        assertThat(workspace.files).isEmpty();
        assertThat(account.providerFailure().orElseThrow()).contains("refused");
    }

    static Stream<Answer> brokenReplies() {
        return Stream.of(
                chat("`content`:`Half an ans`", "error"),
                chat(writeCall("c", "a"), "error"),
                error(200, "Upstream failed"),
                stream(delta(writeCall("c", "a"))),
                stream(delta(writeCall("c", "a")), "{`choices`:[{`error`:{`code`:502}}]}", "[DONE]"),
                answer(400, "{`error`:{`code`:`tool_use_failed`}}"));
    }

    @ParameterizedTest
    @MethodSource("brokenReplies")
    void aBrokenReplyIsAskedForAgain(Answer broken) throws Exception {
        script(broken, DONE);

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo("Done.");

        assertThat(workspace.files).isEmpty();
        assertThat(calls.get(1).body()).isEqualTo(calls.get(0).body());
    }

    @Test
    void thinkingThatIsOnlyInTheTotalSpendsTheBudget() {
        maxTokens = 30_000;
        script(new Answer(200, WRITE.body().replace(":5}}", ":5,\"total_tokens\":16005}}")));

        assertThatThrownBy(() -> run(CHAT_COMPLETIONS)).hasMessageContaining("budget");

        assertThat(account.outputTokens()).isEqualTo(32_000);
    }

    @Test
    void mistralRefusesTheNewerCapOtherIdsAndAUserAfterATool() throws Exception {
        maxSteps = 2;
        rule = call -> {
            List<String> roles = call.body().path("messages").findValuesAsText("role");
            for (String field : List.of("max_completion_tokens", "stream_options")) {
                if (call.body().has(field)) {
                    return answer(
                            422, "{`message`:{`detail`:[{`type`:`extra_forbidden`,`loc`:[`body`,`" + field + "`]}]}}");
                }
            }
            if (String.join(" ", roles).contains("tool user")
                    || !call.body().findValuesAsText("tool_call_id").stream()
                            .allMatch(id -> id.matches("[A-Za-z0-9]{9}"))) {
                return error(422, "Unexpected role or id");
            }
            return roles.contains("tool") ? DONE : chat(writeCall("", "a"), "tool_calls");
        };

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo("Done.");

        assertThat(lastBody().toString()).contains("Replies left: 1");
        assertThat(account.requests()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reasoning_content", "reasoning"})
    void deepSeekAndOllamaKnowOnlyTheOlderCapAndWantEveryTurnsReasoning(String field) throws Exception {
        String thought = "`" + field + "`:`Hm.`,";
        rule = call -> {
            List<JsonNode> earlier = call.messages("assistant");
            if (!call.body().has("max_tokens") || !earlier.stream().allMatch(message -> message.has(field))) {
                return error(400, "The reasoning must be passed back.");
            }
            return List.of(
                            chat(thought + "`content`:``", "stop"),
                            stream(delta(thought + writeCall("c", "a")), "[DONE]"),
                            DONE)
                    .get(earlier.size());
        };

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo("Done.");
    }

    @Test
    void vllmRefusesAPromptAndCapThatPassItsWindow() throws Exception {
        rule = call -> {
            int cap = call.body().path("max_tokens").asInt();
            if (call.body().toString().length() / 3 + cap > 16_384) {
                return error(
                        400,
                        "This model's maximum context length is 16384 tokens. However, you requested " + cap
                                + " output tokens and your prompt contains at least " + (16_385 - cap)
                                + " input tokens.");
            }
            return calls.size() < 6 ? FLOOD : DONE;
        };

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo("Done.");
    }

    @Test
    void ollamaKeepsOnlyTheSystemMessageAndTheNewest() throws Exception {
        rule = call -> call.messages("tool").isEmpty()
                ? FLOOD
                : call.messages("system").toString().contains(INSTRUCTION)
                        ? DONE
                        : chat("`content`:`What task?`", "stop");

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo("Done.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"name\": \"write_file\", \"arguments\": {\"path\": \"a\", \"content\": \"x\"}}",
                "I will look.\n```json\n{\n  \"name\": \"read_file\",\n  \"parameters\": {}\n}\n```",
                "<tool_call>\n{\"name\": \"edit\"}\n</tool_call>",
                "Let me see.\n<function=list_files>\n</function>",
                "[TOOL_CALLS]read_file[ARGS]{}",
                "<｜tool▁calls▁begin｜>",
                "[run_command(command='ls')]"
            })
    void aToolCallWrittenAsTextIsNeitherRunNorTheAnswer(String text) throws Exception {
        script(saying(text), DONE);

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo("Done.");

        assertThat(workspace.files).isEmpty();
        assertThat(lastBody().toString()).contains("tool call as text");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"name\": \"left-pad\", \"arguments\": 2}",
                "I used write_file, and read_file(path) is unchanged.",
                "The parser now takes `<tool_call>{\"name\": \"read_file\"}` too."
            })
    void anAnswerMayTalkOfToolsOrBeJson(String text) throws Exception {
        script(saying(text), DONE);

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo(text);
    }

    @Test
    void streamedCallsMayLackIdsAndIndexesOrRepeatAnEmptyName() throws Exception {
        script(
                stream(
                        delta(writeCall("", "a")),
                        delta(writeCall("", "b")),
                        delta("`tool_calls`:[{`id`:`x`,`index`:0,`function`:{`name`:`write_file`,`arguments`:``}}]"),
                        delta("`tool_calls`:[{`id`:``,`index`:0,`function`:{`name`:``,`arguments`:" + writing("c")
                                + "}}]"),
                        "[DONE]"),
                DONE);

        run(CHAT_COMPLETIONS);

        assertThat(workspace.files).containsOnlyKeys("a", "b", "c");
        assertThat(lastBody().findValuesAsText("tool_call_id"))
                .hasSize(3)
                .doesNotHaveDuplicates()
                .doesNotContain("");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{`error`:{`message`:`The input token count (9) exceeds the maximum number of tokens allowed (8).`}}]",
                "{`error`:`This model's maximum prompt length is 131072 but the request contains 537812 tokens.`}",
                "{`error`:{`message`:`Invalid request: Your request exceeded model token limit: 262144`}}"
            })
    void eachProvidersWordsForALongPromptShortenIt(String complaint) throws Exception {
        script(FLOOD, FLOOD, answer(400, complaint), DONE);

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo("Done.");

        assertThat(lastBody().toString().length())
                .isLessThan(calls.get(2).body().toString().length() * 2 / 3);
    }

    @Test
    void callsThatAreTurnedAwaySpendNoStepAndWaitAsLongAsTheBodyAsks() throws Exception {
        maxSteps = 1;
        Answer gemini = answer(429, "[{`error`:{`message`:`Quota exceeded`,`details`:[{`retryDelay`:`1.5s`}]}}]");
        script(gemini, error(529, "Overloaded"), WRITE, error(503, "Busy"), error(429, "Slow down"), DONE);

        assertThat(run(CHAT_COMPLETIONS)).isEqualTo("Done.");

        assertThat(account.requests()).isEqualTo(2);
        assertThat(progress.get(1)).matches("Trying again in 2\\d{3} ms.*Quota exceeded");
    }

    private static Answer saying(String text) {
        return new Answer(
                200, DONE.body().replace("\"Done.\"", JSON.valueToTree(text).toString()));
    }

    private static Answer response(String... items) {
        return answer(200, "{`status`:`completed`,`output`:[" + String.join(",", items) + "]}");
    }

    private static String delta(String fields) {
        return "{`choices`:[{`delta`:{" + fields + "}}]}";
    }
}
