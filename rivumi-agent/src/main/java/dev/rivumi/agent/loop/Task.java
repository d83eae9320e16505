package dev.rivumi.agent.loop;

import dev.rivumi.agent.json.Json;
import dev.rivumi.agent.model.Model.Api;
import java.util.List;

/** What the agent is asked to do, and with which model. It holds no secret. */
public record Task(
        String instruction,
        List<String> allowedPaths,
        List<List<String>> checks,
        String testRules,
        int maxSteps,
        String model,
        Api api) {

    public static Task fromJson(Json json) {
        return new Task(
                json.get("instruction").text(),
                json.get("allowedPaths").texts(),
                json.get("checks").items().stream().map(Json::texts).toList(),
                json.get("testRules").text(),
                Integer.parseInt(json.get("maxSteps").text()),
                json.get("model").text(),
                Api.valueOf(json.get("api").text()));
    }

    public Json toJson() {
        return Json.object()
                .with("instruction", instruction)
                .with("allowedPaths", allowedPaths)
                .with("checks", checks)
                .with("testRules", testRules)
                .with("maxSteps", maxSteps)
                .with("model", model)
                .with("api", api.name());
    }
}
