package dev.rivumi.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.request.SourceFile;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;

/** A result's JSON. Stores keep it, so a field is never renamed or removed, and a new one must be optional. */
final class ResultJson {
    private static final String PLAIN = "100644";
    private static final String EXECUTABLE = "100755";

    private ResultJson() {}

    static void write(JsonGenerator out, RunResult result) throws IOException {
        out.writeStartObject();
        out.writeStringField("runId", result.runId());
        out.writeStringField("status", result.status().id());
        out.writeStringField("reason", result.reason().map(RunReason::id).orElse(null));
        out.writeStringField("message", result.message());
        out.writeStringField("answer", result.answer());
        out.writeStringField("patch", result.patch());
        Json.writeList(out, "changedFiles", result.changedFiles());
        Json.writeList(out, "droppedFiles", result.droppedFiles());
        Json.writeList(out, "warnings", result.warnings());
        out.writeArrayFieldStart("checks");
        for (CheckResult check : result.checks()) {
            out.writeStartObject();
            Json.writeList(out, "argv", check.argv());
            out.writeNumberField("exitCode", check.exitCode());
            out.writeStringField("output", check.output());
            out.writeEndObject();
        }
        out.writeEndArray();
        writeAgent(out, result.agent());
        out.writeObjectFieldStart("usage");
        out.writeNumberField("modelRequests", result.usage().modelRequests());
        out.writeNumberField("inputTokens", result.usage().inputTokens());
        out.writeNumberField("outputTokens", result.usage().outputTokens());
        out.writeEndObject();
        Json.writeList(out, "protections", result.protections());
        out.writeObjectFieldStart("cleanup");
        out.writeBooleanField("revoked", result.cleanup().revoked());
        out.writeBooleanField("destroyed", result.cleanup().destroyed());
        out.writeEndObject();
        out.writeStringField("owner", result.owner());
        Json.writeMap(out, "labels", result.labels());
        out.writeNumberField("attempt", result.attempt());
        Json.writeIfPresent(out, "submittedAt", result.submittedAt());
        Json.writeIfPresent(out, "startedAt", result.startedAt());
        Json.writeIfPresent(out, "finishedAt", result.finishedAt());
        Json.writeIfPresent(out, "imageDigest", result.imageDigest());
        out.writeArrayFieldStart("changes");
        for (FileChange change : result.changes().files()) {
            writeChange(out, change);
        }
        out.writeEndArray();
        out.writeEndObject();
    }

    static RunResult read(JsonNode root) {
        RunResult.Builder result = RunResult.builder(Json.requiredText(root, "runId"));
        Json.text(root, "reason").flatMap(RunReason::fromId).ifPresent(result::reason);
        result.status(RunStatus.fromId(Json.requiredText(root, "status")));
        Json.text(root, "message").ifPresent(result::message);
        Json.text(root, "answer").ifPresent(result::answer);
        Json.text(root, "patch").ifPresent(result::patch);
        Json.text(root, "owner").ifPresent(result::owner);
        Json.text(root, "imageDigest").ifPresent(result::imageDigest);
        Json.instant(root, "submittedAt").ifPresent(result::submittedAt);
        Json.instant(root, "startedAt").ifPresent(result::startedAt);
        Json.instant(root, "finishedAt").ifPresent(result::finishedAt);
        Json.object(root, "agent").map(ResultJson::readAgent).ifPresent(result::agent);
        Json.object(root, "usage").map(ResultJson::readUsage).ifPresent(result::usage);
        Json.object(root, "cleanup")
                .map(cleanup -> new Cleanup(Json.flag(cleanup, "revoked"), Json.flag(cleanup, "destroyed")))
                .ifPresent(result::cleanup);
        if (root.hasNonNull("attempt")) {
            result.attempt(integer(root, "attempt"));
        }
        return result.changes(Changes.of(Json.list(root, "changes", ResultJson::readChange)))
                .changedFiles(Json.texts(root, "changedFiles"))
                .droppedFiles(Json.texts(root, "droppedFiles"))
                .warnings(Json.texts(root, "warnings"))
                .checks(Json.list(root, "checks", ResultJson::readCheck))
                .protections(Json.texts(root, "protections"))
                .labels(Json.map(root, "labels"))
                .build();
    }

    private static void writeAgent(JsonGenerator out, Optional<AgentOutput> agent) throws IOException {
        if (agent.isEmpty()) {
            out.writeNullField("agent");
            return;
        }
        out.writeObjectFieldStart("agent");
        out.writeNumberField("exitCode", agent.get().exitCode());
        out.writeStringField("stdout", agent.get().stdout());
        out.writeStringField("stderr", agent.get().stderr());
        out.writeEndObject();
    }

    private static void writeChange(JsonGenerator out, FileChange change) throws IOException {
        out.writeStartObject();
        out.writeStringField("path", change.path());
        out.writeBooleanField("deleted", change.deleted());
        if (!change.deleted()) {
            out.writeStringField("mode", mode(change.executable()));
            byte[] content = Texts.toArray(change.content());
            if (Texts.isText(change.content())) {
                out.writeStringField("content", new String(content, UTF_8));
            } else {
                out.writeBinaryField("base64", content);
            }
        }
        Json.writeIfPresent(out, "originalSha256", change.originalSha256());
        Json.writeIfPresent(out, "originalMode", change.original().map(original -> mode(original.executable())));
        out.writeEndObject();
    }

    private static FileChange readChange(JsonNode node) {
        String path = Json.requiredText(node, "path");
        FileChange.Original original = Json.text(node, "originalSha256")
                .map(digest -> new FileChange.Original(digest, isExecutable(node, "originalMode")))
                .orElse(null);
        if (Json.flag(node, "deleted")) {
            if (original == null) {
                throw Json.malformed("originalSha256");
            }
            return new FileChange(path, original, null);
        }
        byte[] content = Json.text(node, "content")
                .filter(Texts::isWellFormed)
                .map(text -> text.getBytes(UTF_8))
                .or(() -> Json.text(node, "base64").map(Base64.getDecoder()::decode))
                .orElseThrow(() -> Json.malformed("content"));
        return new FileChange(
                path, original, SourceFile.binary(path, content).withExecutable(isExecutable(node, "mode")));
    }

    private static CheckResult readCheck(JsonNode node) {
        return CheckResult.of(
                Json.texts(node, "argv"),
                integer(node, "exitCode"),
                Json.text(node, "output").orElse(""));
    }

    private static AgentOutput readAgent(JsonNode node) {
        return AgentOutput.of(
                integer(node, "exitCode"),
                Json.text(node, "stdout").orElse(""),
                Json.text(node, "stderr").orElse(""));
    }

    private static Usage readUsage(JsonNode node) {
        return Usage.of(
                Json.requiredNumber(node, "modelRequests"),
                Json.requiredNumber(node, "inputTokens"),
                Json.requiredNumber(node, "outputTokens"));
    }

    private static int integer(JsonNode node, String name) {
        long value = Json.requiredNumber(node, name);
        if (value != (int) value) {
            throw Json.malformed(name);
        }
        return (int) value;
    }

    private static String mode(boolean executable) {
        return executable ? EXECUTABLE : PLAIN;
    }

    private static boolean isExecutable(JsonNode node, String name) {
        String mode = Json.requiredText(node, name);
        if (!mode.equals(PLAIN) && !mode.equals(EXECUTABLE)) {
            throw Json.malformed(name);
        }
        return mode.equals(EXECUTABLE);
    }
}
