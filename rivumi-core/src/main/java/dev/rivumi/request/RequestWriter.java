package dev.rivumi.request;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.rivumi.core.internal.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Writes a request straight from its files' bytes. Stores compare digests of this output, so its order is fixed. */
final class RequestWriter {
    private RequestWriter() {}

    static void write(JsonGenerator out, RunRequest request) throws IOException {
        out.writeStartObject();
        out.writeStringField("instruction", request.instruction());
        Json.writeIfPresent(out, "model", request.model());
        Json.writeIfPresent(out, "environment", request.environment());
        Json.writeList(out, "allowedPaths", request.allowedPaths().patterns());
        out.writeArrayFieldStart("checks");
        for (List<String> argv : request.checks()) {
            Json.writeList(out, argv);
        }
        out.writeEndArray();
        Json.writeMap(out, "labels", request.labels());
        out.writeObjectFieldStart("limits");
        for (Map.Entry<Limit, Long> limit : request.askedLimits().entrySet()) {
            out.writeNumberField(limit.getKey().jsonName, limit.getValue());
        }
        out.writeEndObject();
        out.writeArrayFieldStart("files");
        for (SourceFile file : request.files()) {
            write(out, file);
        }
        out.writeEndArray();
        out.writeEndObject();
    }

    private static void write(JsonGenerator out, SourceFile file) throws IOException {
        out.writeStartObject();
        out.writeStringField("path", file.path());
        if (file.linkTarget().isPresent()) {
            out.writeStringField("link", file.linkTarget().get());
        } else if (file.isText()) {
            out.writeFieldName("content");
            out.writeUTF8String(file.entry().content().toBytes(), 0, file.size());
        } else {
            out.writeBinaryField("base64", file.entry().content().toBytes());
        }
        if (file.executable()) {
            out.writeBooleanField("executable", true);
        }
        out.writeEndObject();
    }
}
