package dev.rivumi.run;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.core.change.FileEditJson;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.tree.Digest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A result's JSON. Stores keep it, so a field is never renamed or removed, and a new one must be optional. */
final class ResultJson {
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
            out.writeNumberField("durationMillis", check.duration().toMillis());
            out.writeEndObject();
        }
        out.writeEndArray();
        if (result.tests().isPresent()) {
            writeTests(out, result.tests().get());
        }
        if (!result.keptFiles().isEmpty()) {
            out.writeArrayFieldStart("keptFiles");
            for (KeptFile file : result.keptFiles()) {
                file.write(out);
            }
            out.writeEndArray();
        }
        writeAgent(out, result.agent());
        UsageJson.write(out, result.usage());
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
        Json.writeIfPresent(out, "baseCommit", result.changes().baseCommit());
        if (result.changes().areLeftOut()) {
            out.writeBooleanField("changesLeftOut", true);
        }
        out.writeArrayFieldStart("changes");
        for (FileChange change : result.changes().files()) {
            FileEditJson.write(out, change.edit());
        }
        out.writeEndArray();
        out.writeEndObject();
    }

    /** Leaves aside whether the result was listed, which says nothing of the run. */
    static Digest digest(RunResult result) {
        try {
            return Digest.ofWritten(RunPage.listed(result)::writeJson);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static RunResult read(JsonParser in) throws IOException {
        ObjectNode root = JsonNodeFactory.instance.objectNode();
        List<FileChange> files = new ArrayList<>();
        if (in.nextToken() != JsonToken.START_OBJECT) {
            throw Json.malformed("runId");
        }
        for (String name; (name = in.nextFieldName()) != null; ) {
            if (in.nextToken() != JsonToken.VALUE_NULL && name.equals("changes")) {
                FileEditJson.readAll(in).forEach(edit -> files.add(new FileChange(edit)));
            } else {
                root.set(name, Json.readValue(in));
            }
        }
        return read(root, files.isEmpty() && Json.flag(root, "changesLeftOut") ? Changes.LEFT_OUT : Changes.of(files));
    }

    private static RunResult read(JsonNode root, Changes changes) {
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
        Json.object(root, "tests").map(ResultJson::readTests).ifPresent(result::tests);
        Json.object(root, "agent").map(ResultJson::readAgent).ifPresent(result::agent);
        Json.object(root, "usage").map(UsageJson::read).ifPresent(result::usage);
        Json.object(root, "cleanup")
                .map(cleanup -> new Cleanup(Json.flag(cleanup, "revoked"), Json.flag(cleanup, "destroyed")))
                .ifPresent(result::cleanup);
        if (root.hasNonNull("attempt")) {
            result.attempt(integer(root, "attempt"));
        }
        return result.changes(Json.text(root, "baseCommit")
                        .filter(Changes::isCommit)
                        .map(changes::on)
                        .orElse(changes))
                .changedFiles(Json.texts(root, "changedFiles"))
                .droppedFiles(Json.texts(root, "droppedFiles"))
                .warnings(Json.texts(root, "warnings"))
                .checks(Json.list(root, "checks", ResultJson::readCheck))
                .keptFiles(Json.list(root, "keptFiles", KeptFile::read))
                .protections(Json.texts(root, "protections"))
                .labels(Json.map(root, "labels"))
                .build();
    }

    private static void writeTests(JsonGenerator out, TestSummary tests) throws IOException {
        out.writeObjectFieldStart("tests");
        out.writeNumberField("passed", tests.passed());
        Json.writeList(out, "fixed", tests.fixed());
        Json.writeList(out, "broken", tests.broken());
        Json.writeList(out, "stillFailing", tests.stillFailing());
        Json.writeList(out, "missing", tests.missing());
        Json.writeList(out, "added", tests.added());
        out.writeEndObject();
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

    private static CheckResult readCheck(JsonNode node) {
        return CheckResult.of(
                        Json.texts(node, "argv"),
                        integer(node, "exitCode"),
                        Json.text(node, "output").orElse(""))
                .withDuration(Duration.ofMillis(node.path("durationMillis").asLong()));
    }

    private static TestSummary readTests(JsonNode node) {
        return new TestSummary(
                integer(node, "passed"),
                Json.texts(node, "fixed"),
                Json.texts(node, "broken"),
                Json.texts(node, "stillFailing"),
                Json.texts(node, "missing"),
                Json.texts(node, "added"));
    }

    private static AgentOutput readAgent(JsonNode node) {
        return AgentOutput.of(
                integer(node, "exitCode"),
                Json.text(node, "stdout").orElse(""),
                Json.text(node, "stderr").orElse(""));
    }

    private static int integer(JsonNode node, String name) {
        long value = Json.requiredNumber(node, name);
        if (value != (int) value) {
            throw Json.malformed(name);
        }
        return (int) value;
    }
}
