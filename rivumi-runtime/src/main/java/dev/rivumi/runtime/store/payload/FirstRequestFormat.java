package dev.rivumi.runtime.store.payload;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A request as schema version 1 stored it, with the bytes of its files inside. It is read to convert it, and written
 * only to be hashed, because the idempotency keys of that time come with a digest of this layout.
 */
final class FirstRequestFormat {
    static final int VERSION = 1;

    private static final int PLAIN = 0;
    private static final int EXECUTABLE = 1;
    private static final int LINK = 2;
    private static final Set<String> FIELDS = Set.of(
            "instruction",
            "model",
            "environment",
            "allowedPaths",
            "checks",
            "labelNames",
            "labelValues",
            "maxSteps",
            "wallTimeSeconds",
            "maxTokens");

    /** A folder now brings its repository unasked, so that does not make a request a different one. */
    private static final Set<String> TREES = Set.of("files", "repository");

    private FirstRequestFormat() {}

    static boolean canHold(StoredRequest request) {
        return FIELDS.containsAll(request.fields().names()) && TREES.containsAll(request.treeNames());
    }

    /** Reads what follows the version. */
    static StoredRequest read(DataInputStream in, Spool spool) throws IOException {
        RequestFields fields = new RequestFields()
                .put("instruction", RequestFields.readText(in))
                .putList("model", RequestFields.readTexts(in))
                .putList("environment", RequestFields.readTexts(in))
                .putList("allowedPaths", RequestFields.readTexts(in))
                .putLists("checks", RequestFields.readLists(in))
                .putList("labelNames", RequestFields.readTexts(in))
                .putList("labelValues", RequestFields.readTexts(in))
                .put("maxSteps", in.readInt())
                .put("wallTimeSeconds", in.readLong());
        long maxTokens = in.readLong();
        if (maxTokens > 0) {
            fields.put("maxTokens", maxTokens);
        }
        List<Entry> files = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            String path = RequestFields.readText(in);
            int kind = in.readByte();
            files.add(
                    kind == LINK
                            ? Entry.link(path, RequestFields.readText(in))
                            : Entry.file(path, kind == EXECUTABLE, spool.write(out -> copy(in, in.readInt(), out))));
        }
        return new StoredRequest(fields, Map.of("files", Tree.of(files)), List.of());
    }

    static void write(StoredRequest request, DataOutputStream out) throws IOException {
        RequestFields fields = request.fields();
        out.writeByte(VERSION);
        RequestFields.writeText(out, fields.text("instruction").orElseThrow());
        RequestFields.writeTexts(out, fields.list("model"));
        RequestFields.writeTexts(out, fields.list("environment"));
        RequestFields.writeTexts(out, fields.list("allowedPaths"));
        RequestFields.writeLists(out, fields.lists("checks"));
        RequestFields.writeTexts(out, fields.list("labelNames"));
        RequestFields.writeTexts(out, fields.list("labelValues"));
        out.writeInt(fields.number("maxSteps").orElseThrow().intValue());
        out.writeLong(fields.number("wallTimeSeconds").orElseThrow());
        out.writeLong(fields.number("maxTokens").orElse(0L));
        List<Entry> files = request.tree("files").entries();
        out.writeInt(files.size());
        for (Entry file : files) {
            RequestFields.writeText(out, file.path());
            if (file.isLink()) {
                out.writeByte(LINK);
                RequestFields.writeText(out, file.linkTarget());
            } else {
                out.writeByte(file.executable() ? EXECUTABLE : PLAIN);
                out.writeInt((int) file.size());
                try (InputStream content = file.content().open()) {
                    content.transferTo(out);
                }
            }
        }
    }

    private static void copy(DataInputStream in, int size, OutputStream out) throws IOException {
        byte[] buffer = new byte[8_192];
        for (int left = size, count; left > 0; left -= count) {
            count = Math.min(left, buffer.length);
            in.readFully(buffer, 0, count);
            out.write(buffer, 0, count);
        }
    }
}
