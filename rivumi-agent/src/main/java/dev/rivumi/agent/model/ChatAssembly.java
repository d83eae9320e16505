package dev.rivumi.agent.model;

import dev.rivumi.agent.json.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds a chat completion from its chunks. */
final class ChatAssembly implements WireFormat.Assembly {
    private record Call(StreamedObject head, StreamedObject function) {
        /** Gemini gives every call the same index or none, so a new id or a second name also starts another. */
        boolean isContinuedBy(JsonValue piece) {
            String id = piece.get("id").text();
            JsonValue more = piece.get("function");
            if (!id.isEmpty() && !head.get("id").isNull()) {
                return id.equals(head.get("id").text());
            }
            return more.get("name").text().isEmpty()
                    || function.get("name").isNull()
                    || !(more.get("arguments").text().stripLeading().startsWith("{") && hasWholeArguments());
        }

        private boolean hasWholeArguments() {
            return JsonValue.parseOrNull(function.whole().get("arguments").text())
                    .isObject();
        }

        JsonValue whole() {
            return head.whole().with("function", function.whole());
        }
    }

    private final StreamedObject choice = new StreamedObject();
    private final StreamedObject message = new StreamedObject("content", "refusal", "reasoning_content", "reasoning");
    private final List<Call> calls = new ArrayList<>();
    private final Map<String, Call> callsByIndex = new HashMap<>();
    private final List<StreamedObject> details = new ArrayList<>();
    private boolean ended;

    @Override
    public void add(JsonValue chunk) {
        List<JsonValue> choices = chunk.get("choices").items();
        // Some servers end with the usage, and send no [DONE].
        ended |= choices.isEmpty() && chunk.get("usage").isObject();
        if (!choices.isEmpty()) {
            JsonValue delta = choices.get(0).get("delta");
            choice.add(choices.get(0));
            message.add(delta.with("content", ChatCompletionsFormat.text(delta.get("content"))));
            delta.get("tool_calls").items().forEach(this::addToCall);
            delta.get("reasoning_details").items().forEach(this::addToDetail);
        }
    }

    @Override
    public void addDone() {
        ended = true;
    }

    @Override
    public Optional<JsonValue> whole() {
        JsonValue said = message.whole()
                .without("reasoning_details")
                .with("tool_calls", calls.stream().map(Call::whole).toList());
        if (!details.isEmpty()) {
            said = said.with(
                    "reasoning_details",
                    details.stream().map(StreamedObject::whole).toList());
        }
        JsonValue body =
                JsonValue.object().with("choices", List.of(choice.whole().with("message", said)));
        return ended ? Optional.of(body) : Optional.empty();
    }

    private void addToCall(JsonValue piece) {
        String index = piece.get("index").text();
        Call call = callsByIndex.get(index);
        if (call == null || !call.isContinuedBy(piece)) {
            call = new Call(new StreamedObject(), new StreamedObject("arguments"));
            calls.add(call);
            callsByIndex.put(index, call);
        }
        call.head().add(piece);
        call.function().add(piece.get("function"));
    }

    /** Text and summaries come in pieces, and encrypted reasoning whole. */
    private void addToDetail(JsonValue piece) {
        boolean continues = !details.isEmpty()
                && piece.get("data").isNull()
                && List.of("type", "index").stream()
                        .allMatch(name -> piece.get(name)
                                .text()
                                .equals(details.get(details.size() - 1)
                                        .get(name)
                                        .text()));
        if (!continues) {
            details.add(new StreamedObject("text", "summary"));
        }
        details.get(details.size() - 1).add(piece);
    }
}
