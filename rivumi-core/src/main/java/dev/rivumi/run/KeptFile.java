package dev.rivumi.run;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import java.io.IOException;

/**
 * A file that was brought back from the check sandbox. {@link RunHandle#openKeptFile} streams its bytes, which patched
 * code may have written.
 *
 * @param path from the project's root, with {@code /} between folders
 * @param size its length in bytes
 * @param sha256 the digest of its bytes, in hexadecimal
 */
public record KeptFile(String path, long size, String sha256) {
    /** Refuses a path that a request could not hold, such as one that leaves the project. */
    public KeptFile {
        if (PathRules.problem(path).isPresent()) {
            throw new IllegalArgumentException("A kept file cannot have the path " + Texts.quote(path) + ".");
        }
    }

    static KeptFile read(JsonNode node) {
        return new KeptFile(
                Json.requiredText(node, "path"), Json.requiredNumber(node, "size"), Json.requiredText(node, "sha256"));
    }

    void write(JsonGenerator out) throws IOException {
        out.writeStartObject();
        out.writeStringField("path", path);
        out.writeNumberField("size", size);
        out.writeStringField("sha256", sha256);
        out.writeEndObject();
    }
}
