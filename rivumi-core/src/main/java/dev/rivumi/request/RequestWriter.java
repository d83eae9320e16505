package dev.rivumi.request;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.RequestForm;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Streams a request as JSON. Equal requests must give equal bytes, so the order is fixed. */
final class RequestWriter {

    private RequestWriter() {}

    static void write(JsonGenerator out, RunRequest request, RequestForm form) throws IOException {
        out.writeStartObject();
        out.writeStringField("instruction", request.instruction());
        Json.writeIfPresent(out, "model", request.model());
        Json.writeIfPresent(out, "environment", request.environment());
        Json.writeIfPresent(out, "followUp", request.followUp());
        Json.writeList(out, "allowedPaths", request.allowedPaths().patterns());
        out.writeArrayFieldStart("checks");
        for (List<String> argv : request.checks()) {
            Json.writeList(out, argv);
        }
        out.writeEndArray();
        if (!request.keep().isEmpty()) {
            Json.writeList(out, "keep", request.keep());
        }
        if (request.mayChangeTests()) {
            out.writeBooleanField("mayChangeTests", true);
        }
        if (request.mustFailFirst()) {
            out.writeBooleanField("mustFailFirst", true);
        }
        Json.writeMap(out, "labels", request.labels());
        out.writeObjectFieldStart("limits");
        for (Map.Entry<LimitField, Long> limit : request.askedLimits().entrySet()) {
            out.writeFieldName(limit.getKey().jsonName);
            out.writeNumber(limit.getKey().written(limit.getValue()));
        }
        out.writeEndObject();
        write(out, "files", request.tree(), form);
        if (!request.hiddenTree().isEmpty()) {
            write(out, "hiddenFiles", request.hiddenTree(), form);
        }
        if (!request.repository().isEmpty()) {
            write(out, "repository", request.repository(), form);
        }
        if (!request.warnings().isEmpty()) {
            Json.writeList(out, "warnings", request.warnings());
        }
        out.writeEndObject();
    }

    private static void write(JsonGenerator out, String name, Tree tree, RequestForm form) throws IOException {
        out.writeArrayFieldStart(name);
        for (Entry file : tree.entries()) {
            out.writeStartObject();
            out.writeStringField("path", file.path());
            if (file.isLink()) {
                out.writeStringField("link", file.linkTarget());
            } else if (form == RequestForm.BY_DIGEST && file.size() > 0) {
                out.writeStringField("sha256", file.content().digest().toString());
                out.writeNumberField("size", file.size());
            } else {
                Json.writeContent(out, file.content(), file.isText());
            }
            if (file.executable()) {
                out.writeBooleanField("executable", true);
            }
            out.writeEndObject();
        }
        out.writeEndArray();
    }
}
