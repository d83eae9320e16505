package dev.rivumi.agent.loop;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelClient.Api;
import java.util.List;

/** What the agent is asked to do, and with which model. It holds no secret. */
public record AgentTask(
        String instruction,
        List<String> allowedPaths,
        List<List<String>> checks,
        String testRules,
        int maxSteps,
        String model,
        Api api) {

    public static AgentTask fromJson(JsonValue json) {
        return new AgentTask(
                json.get("instruction").text(),
                json.get("allowedPaths").texts(),
                json.get("checks").items().stream().map(JsonValue::texts).toList(),
                json.get("testRules").text(),
                Integer.parseInt(json.get("maxSteps").text()),
                json.get("model").text(),
                Api.valueOf(json.get("api").text()));
    }

    public JsonValue toJson() {
        return JsonValue.object()
                .with("instruction", instruction)
                .with("allowedPaths", allowedPaths)
                .with("checks", checks)
                .with("testRules", testRules)
                .with("maxSteps", maxSteps)
                .with("model", model)
                .with("api", api.name());
    }
}
