package dev.rivumi.agent.loop;

import dev.rivumi.agent.json.Json;
import dev.rivumi.agent.model.Model.Api;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What the agent is asked to do, and with which model. It holds no secret. */
public record Task(
        String instruction,
        List<String> allowedPaths,
        List<List<String>> checks,
        String testRules,
        int maxSteps,
        Instant deadline,
        String model,
        Api api) {

    public static Task fromJson(Json json) {
        return new Task(
                json.get("instruction").text(),
                json.get("allowedPaths").texts(),
                json.get("checks").items().stream().map(Json::texts).toList(),
                json.get("testRules").text(),
                Integer.parseInt(json.get("maxSteps").text()),
                Instant.now().plusMillis(Long.parseLong(json.get("millisLeft").text())),
                json.get("model").text(),
                Api.valueOf(json.get("api").text()));
    }

    /** Returns whether a check compares with a commit of the given files. */
    public static boolean needsBaseline(List<String> check) {
        return check.get(0).equals("git");
    }

    /** Returns no check for a read-only task, in which the agent could not mend one. */
    List<List<String>> checksToPass() {
        return allowedPaths.isEmpty() ? List.of() : checks;
    }

    /** Gives the deadline as the time left, because a sandbox may have a clock of its own. */
    public Json toJson() {
        return Json.object()
                .with("instruction", instruction)
                .with("allowedPaths", allowedPaths)
                .with("checks", checks)
                .with("testRules", testRules)
                .with("maxSteps", maxSteps)
                .with("millisLeft", Duration.between(Instant.now(), deadline).toMillis())
                .with("model", model)
                .with("api", api.name());
    }
}
