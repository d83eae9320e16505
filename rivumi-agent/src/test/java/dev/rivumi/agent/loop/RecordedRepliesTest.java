package dev.rivumi.agent.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.agent.model.GatewayClient;
import dev.rivumi.agent.model.ModelClient;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.model.ModelReply;
import dev.rivumi.agent.model.Prompt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Replies that real providers sent, through the gateway to the agent. */
class RecordedRepliesTest extends ProviderFixture {
    private static final Path DATA =
            Path.of(System.getProperty("rivumi.root", ".."), "../shared/data/model-replies.jsonl");
    private static final Map<String, ModelClient.Api> APIS = Map.of(
            "chat",
            ModelClient.Api.CHAT_COMPLETIONS,
            "responses",
            ModelClient.Api.RESPONSES,
            "messages",
            ModelClient.Api.MESSAGES);

    @TestFactory
    List<DynamicTest> eachIsChargedAsRecordedAndRead() throws IOException {
        assumeTrue(Files.exists(DATA), "The recorded replies are not in ../shared/data.");
        List<DynamicTest> tests = new ArrayList<>();
        for (String line : Files.readAllLines(DATA)) {
            JsonNode recording = JSON.readTree(line);
            tests.add(dynamicTest(recording.path("source").asText(), () -> replay(recording)));
        }
        return tests;
    }

    private void replay(JsonNode recording) throws Exception {
        script(new Answer(
                recording.path("status").asInt(), recording.path("body").asText()));
        GatewayClient endpoint = new GatewayClient(
                gateway.url().toString(), beginRun(), () -> Instant.now().plusSeconds(120));
        ModelClient model =
                new ModelClient(endpoint, "m", APIS.get(recording.path("api").asText()));
        Prompt prompt = new Prompt("", "", INSTRUCTION, List.of(), List.of(), true);
        if (!recording.has("inputTokens")) {
            assertThatThrownBy(() -> model.complete(prompt)).isInstanceOf(ModelException.class);
            assertThat(account.providerFailure()).isPresent();
            return;
        }

        ModelReply reply = model.complete(prompt);

        assertThat(account.inputTokens())
                .isEqualTo(recording.path("inputTokens").asLong());
        assertThat(account.outputTokens())
                .isEqualTo(recording.path("outputTokens").asLong());
        assertThat(account.providerFailure()).isEmpty();
        Said said = new Said(recording);
        assertThat(reply.text()).isEqualToIgnoringWhitespace(said.text.toString());
        assertThat(reply.calls()).extracting(ModelReply.ToolCall::name).isEqualTo(said.tools);
        List<JsonNode> arguments = new ArrayList<>();
        for (ModelReply.ToolCall call : reply.calls()) {
            arguments.add(JSON.readTree(call.arguments().toString()));
        }
        assertThat(arguments)
                .isEqualTo(JSON.readerFor(JsonNode.class)
                        .readValues(said.arguments.toString())
                        .readAll());
        assertThat(reply.text() + reply.calls()).isNotEqualTo("[]");

        // What the agent hands back must pass the gateway's checks.
        model.complete(
                new Prompt("", "", INSTRUCTION, List.of(new Prompt.Turn(reply, List.of(), "Go on.")), List.of(), true));
    }

    /** A second reading of a recording, which only joins its pieces. For Responses it reads the deltas, as the agent does not. */
    private static final class Said {
        final StringBuilder text = new StringBuilder();
        final List<String> tools = new ArrayList<>();
        final StringBuilder arguments = new StringBuilder();

        Said(JsonNode recording) throws IOException {
            String body = recording.path("body").asText();
            if (!recording.path("streamed").asBoolean()) {
                JsonNode whole = JSON.readTree(body);
                readChat(whole.at("/choices/0/message"));
                readParts(whole.path("content"));
                readParts(whole.path("output"));
            }
            for (String line :
                    body.lines().filter(line -> line.matches("data: ?\\{.*")).toList()) {
                readEvent(JSON.readTree(line.substring("data:".length())));
            }
        }

        private void readEvent(JsonNode event) {
            readChat(event.at("/choices/0/delta"));
            switch (event.path("type").asText()) {
                case "response.output_text.delta" ->
                    text.append(event.path("delta").asText());
                case "response.function_call_arguments.delta" ->
                    arguments.append(event.path("delta").asText());
                case "response.output_item.added" -> addTool(event.at("/item/name"));
                case "content_block_start" -> addTool(event.at("/content_block/name"));
                case "content_block_delta" -> {
                    text.append(event.at("/delta/text").asText());
                    arguments.append(event.at("/delta/partial_json").asText());
                }
                default -> {}
            }
        }

        private void readChat(JsonNode message) {
            text.append(message.path("content").asText(""));
            readParts(message.path("content"));
            for (JsonNode call : message.path("tool_calls")) {
                addTool(call.at("/function/name"));
                arguments.append(call.at("/function/arguments").asText(""));
            }
        }

        private void readParts(JsonNode parts) {
            for (JsonNode part : parts) {
                switch (part.path("type").asText()) {
                    case "text", "output_text" -> text.append(part.path("text").asText());
                    case "message" -> readParts(part.path("content"));
                    case "tool_use", "function_call" -> {
                        addTool(part.path("name"));
                        arguments.append(
                                part.has("input")
                                        ? part.path("input")
                                        : part.path("arguments").asText());
                    }
                    default -> {}
                }
            }
        }

        private void addTool(JsonNode name) {
            if (!name.asText("").isEmpty()) {
                tools.add(name.asText());
            }
        }
    }
}
