package dev.rivumi.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelReply.ToolCall;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.Turn;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Whatever a provider sends is refused with a reason, or gives calls that are well-formed and can be repeated to it. */
public final class ModelReplyFuzzer {
    private ModelReplyFuzzer() {}

    /** The input is tried in each API as a whole reply, as an error, and as a stream with an event on each line. */
    public static void fuzzerTestOneInput(byte[] input) {
        byte[] events = ("data: " + new String(input, UTF_8).replace("\n", "\n\ndata: ") + "\n\n").getBytes(UTF_8);
        ToolCallReader calls = new ToolCallReader();
        for (WireFormat format :
                List.of(new ChatCompletionsFormat(calls), new ResponsesFormat(calls), new MessagesFormat(calls))) {
            try {
                check(format, ReplyBodies.read(new ByteArrayInputStream(input)));
            } catch (IOException | ModelException refused) {
                assertFalse(refused.getMessage().isBlank());
            }
            try {
                check(format, ReplyBodies.assemble(new ByteArrayInputStream(events), format.newAssembly()));
            } catch (IOException | ModelException refused) {
                assertFalse(refused.getMessage().isBlank());
            }
        }
        ModelException error = ProviderErrors.ofStatus(400, JsonValue.parseOrNull(input), null, Duration.ZERO);
        assertTrue(error.getMessage().contains("status 400"));
    }

    private static void check(WireFormat format, JsonValue body) throws ModelException {
        ModelReply reply = format.reply(body);
        Set<String> ids = new HashSet<>();
        for (ToolCall call : reply.calls()) {
            assertTrue(!call.id().isEmpty() && ids.add(call.id()), call::toString);
            assertTrue(call.arguments().isObject() && call.name().matches("[\\w-]{1,64}"), call::toString);
        }
        List<ToolResult> results = reply.calls().stream()
                .map(call -> new ToolResult(call.id(), "Done.", false))
                .toList();
        Prompt next = new Prompt("system", "", "task", List.of(new Turn(reply, results, "note")), List.of(), true);
        assertTrue(format.request(next, true).toString().contains("note"));
    }
}
