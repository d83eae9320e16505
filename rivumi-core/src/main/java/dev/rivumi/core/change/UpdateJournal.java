package dev.rivumi.core.change;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.tree.Digest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an update is about to do, so that a later one can undo it. One that is found on disk is untrusted: its paths
 * are held to the rules of any change.
 *
 * @param steps each has the staged files of its index
 * @param newFolders the folders that the update makes, parents first
 */
record UpdateJournal(List<Step> steps, List<String> newFolders) {
    private static final long MAX_BYTES = 64L << 20;

    /** @param written what the update puts at the path; null for a deletion */
    record Step(
            String path,
            @Nullable FileVersion original,
            @Nullable FileVersion written) {
        static Step of(FileEdit edit) {
            return new Step(edit.path(), edit.original(), edit.after() == null ? null : FileVersion.of(edit.after()));
        }
    }

    static Optional<UpdateJournal> read(Path file) throws IOException {
        TargetFolder.Kind kind = TargetFolder.kindOf(file);
        if (kind == TargetFolder.Kind.NOTHING) {
            return Optional.empty();
        }
        try {
            if (kind != TargetFolder.Kind.FILE || Files.size(file) > MAX_BYTES) {
                throw Json.malformed("steps");
            }
            JsonNode root = Json.parse(Files.readString(file));
            return Optional.of(new UpdateJournal(
                    Json.list(root, "steps", UpdateJournal::readStep),
                    Json.texts(root, "newFolders").stream()
                            .map(UpdateJournal::checked)
                            .toList()));
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw new IOException(
                    "Nothing was applied, because " + file + " is not a journal that Rivumi wrote. Remove the folder "
                            + StagingArea.NAME + ".",
                    e);
        }
    }

    /** The file appears whole or not at all. */
    void write(Path file) throws IOException {
        Path draft = file.resolveSibling("journal.new");
        try (OutputStream stream = Files.newOutputStream(draft, CREATE_NEW, NOFOLLOW_LINKS)) {
            Json.write(stream, out -> {
                out.writeStartObject();
                out.writeArrayFieldStart("steps");
                for (Step step : steps) {
                    out.writeStartObject();
                    out.writeStringField("path", step.path());
                    writeFingerprint(out, "original", step.original());
                    writeFingerprint(out, "written", step.written());
                    out.writeEndObject();
                }
                out.writeEndArray();
                Json.writeList(out, "newFolders", newFolders);
                out.writeEndObject();
            });
        }
        Files.move(draft, file, ATOMIC_MOVE);
    }

    private static void writeFingerprint(JsonGenerator out, String name, @Nullable FileVersion file)
            throws IOException {
        if (file != null) {
            out.writeStringField(name, Integer.toOctalString(file.mode()) + " " + file.digest());
        }
    }

    private static Step readStep(JsonNode step) {
        return new Step(
                checked(Json.requiredText(step, "path")),
                readFingerprint(step, "original"),
                readFingerprint(step, "written"));
    }

    private static @Nullable FileVersion readFingerprint(JsonNode step, String name) {
        return Json.text(step, name)
                .map(text -> text.split(" ", 2))
                .map(parts -> new FileVersion(Digest.parse(parts[parts.length - 1]), Integer.parseInt(parts[0], 8)))
                .orElse(null);
    }

    private static String checked(String path) {
        if (PathRules.problem(path).isPresent()) {
            throw Json.malformed("path");
        }
        return path;
    }
}
