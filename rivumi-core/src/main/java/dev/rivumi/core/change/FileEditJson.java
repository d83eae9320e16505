package dev.rivumi.core.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The changes in a result's JSON, with their content streamed. As in git, a link's content is its target. */
public final class FileEditJson {
    /** A reader holds a string whole, but decodes base 64 as it streams. */
    private static final int MAX_TEXT_BYTES = 8 << 20;

    private FileEditJson() {}

    public static void write(JsonGenerator out, FileEdit edit) throws IOException {
        Entry after = edit.after();
        FileVersion original = edit.original();
        out.writeStartObject();
        out.writeStringField("path", edit.path());
        out.writeBooleanField("deleted", after == null);
        if (after != null) {
            out.writeStringField("mode", Integer.toOctalString(after.mode()));
            writeContent(out, after);
        }
        if (original != null) {
            out.writeStringField("originalSha256", original.digest().toString());
            out.writeStringField("originalMode", Integer.toOctalString(original.mode()));
        }
        out.writeEndObject();
    }

    /** Reads the array at whose start the parser stands. */
    public static List<FileEdit> readAll(JsonParser in) throws IOException {
        if (!in.isExpectedStartArrayToken()) {
            throw Json.malformed("changes");
        }
        List<FileEdit> edits = new ArrayList<>();
        try (Spool spool = new Spool()) {
            while (in.nextToken() == JsonToken.START_OBJECT) {
                edits.add(read(in, spool));
            }
        }
        if (in.currentToken() != JsonToken.END_ARRAY) {
            throw Json.malformed("changes");
        }
        return edits;
    }

    private static void writeContent(JsonGenerator out, Entry entry) throws IOException {
        if (entry.isLink()) {
            out.writeStringField("content", entry.linkTarget());
        } else {
            Json.writeContent(out, entry.content(), entry.size() <= MAX_TEXT_BYTES && entry.isText());
        }
    }

    private static FileEdit read(JsonParser in, Spool spool) throws IOException {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        Content content = null;
        for (String name; (name = in.nextFieldName()) != null; ) {
            boolean isString = in.nextToken() == JsonToken.VALUE_STRING;
            if (isString && name.equals("content")) {
                content = readText(in, spool);
            } else if (isString && name.equals("base64")) {
                content = spool.write(in::readBinaryValue);
            } else {
                fields.set(name, Json.readValue(in));
            }
        }
        String path = Json.requiredText(fields, "path");
        FileVersion original = Json.text(fields, "originalSha256")
                .map(digest -> new FileVersion(Digest.parse(digest), mode(fields, "originalMode")))
                .orElse(null);
        if (!Json.flag(fields, "deleted")) {
            return new FileEdit(path, original, entry(path, mode(fields, "mode"), content));
        }
        if (original == null) {
            throw Json.malformed("originalSha256");
        }
        return new FileEdit(path, original, null);
    }

    private static Content readText(JsonParser in, Spool spool) throws IOException {
        try {
            return spool.write(bytes -> {
                try (Writer text = new OutputStreamWriter(bytes, UTF_8.newEncoder())) {
                    in.getText(text);
                }
            });
        } catch (CharacterCodingException halfASurrogatePair) {
            throw Json.malformed("content");
        }
    }

    private static Entry entry(String path, int mode, @Nullable Content content) {
        if (content == null || (mode == FileVersion.LINK && content.size() > 4L * PathRules.MAX_PATH_BYTES)) {
            throw Json.malformed("content");
        }
        return mode == FileVersion.LINK
                ? Entry.link(path, new String(content.toBytes(), UTF_8))
                : Entry.file(path, mode == FileVersion.EXECUTABLE, content);
    }

    private static int mode(JsonNode fields, String name) {
        String octal = Json.requiredText(fields, name);
        return IntStream.of(FileVersion.PLAIN, FileVersion.EXECUTABLE, FileVersion.LINK)
                .filter(mode -> Integer.toOctalString(mode).equals(octal))
                .findFirst()
                .orElseThrow(() -> Json.malformed(name));
    }
}
