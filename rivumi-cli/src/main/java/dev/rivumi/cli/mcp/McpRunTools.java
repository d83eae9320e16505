package dev.rivumi.cli.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.config.internal.CommandWords;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Submitting, following and cancelling runs. A client reaches only its own, whatever else the store holds. */
final class McpRunTools {
    private static final int DEFAULT_WAIT_SECONDS = 30;

    /** Clients commonly give up on a call after a minute. */
    private static final int MAX_WAIT_SECONDS = 50;

    private static final String SUBMIT = """
            {"type": "object", "required": ["task"], "additionalProperties": false, "properties": {
              "task": {"type": "string", "description": "What the agent should do."},
              "folder": {"type": "string", "description": "The project; the first folder by default."},
              "checks": {"type": "array", "items": {"type": "string"},
                         "description": "Commands that must pass, of those that the operator allows."},
              "allow": {"type": "array", "items": {"type": "string"},
                        "description": "Globs of the paths that it may change; all by default, none if empty."}}}""";
    private static final String FOLLOW = """
            {"type": "object", "required": ["run_id"], "properties": {
              "run_id": {"type": "string"},
              "wait_seconds": {"type": "integer", "minimum": 0, "description": "30 by default, at most 50."},
              "patch_offset": {"type": "integer", "minimum": 0, "description": "Where to go on in a long patch."}}}""";
    private static final String CANCEL = """
            {"type": "object", "required": ["run_id"], "properties": {"run_id": {"type": "string"}}}""";

    private final Runs runs;
    private final NamedFolders folders;
    private final Function<RunResult, String> describe;
    private final Map<String, FollowedRun> own = new ConcurrentHashMap<>();
    private boolean closed;

    McpRunTools(Runs runs, NamedFolders folders, Function<RunResult, String> describe) {
        this.runs = runs;
        this.folders = folders;
        this.describe = describe;
    }

    List<McpTool> tools() {
        return List.of(
                new McpTool(
                        "submit_run",
                        "Has a coding agent work on a sandboxed copy of a folder, and returns the run's id. The folder"
                                + " is not changed: the run ends with a checked patch. It must be in: " + folders,
                        SUBMIT,
                        this::submit),
                new McpTool(
                        "follow_run",
                        "Waits for a run to end. Returns its result and patch, or else its new progress.",
                        FOLLOW,
                        this::follow),
                new McpTool("cancel_run", "Cancels a run.", CANCEL, this::cancel));
    }

    /** Nobody could learn their results, so they should spend no more. */
    synchronized void cancelAll() {
        closed = true;
        own.values().forEach(FollowedRun::cancel);
    }

    private CallToolResult submit(JsonNode arguments) {
        RunRequest.Builder request = runs.request(arguments.path("task").asText());
        folders.load(arguments.path("folder").asText(""), request);
        if (!arguments.has("allow")) {
            request.allow("**");
        }
        arguments.path("allow").forEach(glob -> request.allow(glob.asText()));
        arguments.path("checks").forEach(check -> request.check(CommandWords.split(check.asText())));
        return text("Submitted as " + submit(request.build()));
    }

    private synchronized String submit(RunRequest request) {
        if (closed) {
            throw new IllegalStateException("The server is stopping.");
        }
        String id = runs.submit(request).id();
        own.put(id, new FollowedRun(runs, id, describe));
        return id;
    }

    private CallToolResult follow(JsonNode arguments) {
        // A schema's integer may be beyond an int. A double's cast stops at the largest, where asInt would wrap around.
        int seconds = (int) arguments.path("wait_seconds").asDouble(DEFAULT_WAIT_SECONDS);
        int patchOffset = (int) arguments.path("patch_offset").asDouble();
        List<String> texts =
                find(arguments).follow(Duration.ofSeconds(Math.min(seconds, MAX_WAIT_SECONDS)), patchOffset);
        return CallToolResult.builder().textContent(texts).build();
    }

    private CallToolResult cancel(JsonNode arguments) {
        find(arguments).cancel();
        return text("Cancelling it, unless it has ended. follow_run gives its result.");
    }

    private FollowedRun find(JsonNode arguments) {
        FollowedRun run = own.get(arguments.path("run_id").asText());
        if (run == null) {
            throw new IllegalArgumentException("This session has submitted no run with that id.");
        }
        return run;
    }

    private static CallToolResult text(String text) {
        return CallToolResult.builder().addTextContent(text).build();
    }
}
