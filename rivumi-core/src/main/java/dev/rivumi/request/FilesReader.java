package dev.rivumi.request;

import static dev.rivumi.request.RequestProblem.INVALID_FILE_CONTENT;
import static dev.rivumi.request.RequestProblem.INVALID_SOURCE_PATH;
import static dev.rivumi.request.RequestProblem.SOURCE_FILE_TOO_LARGE;

import com.fasterxml.jackson.core.JsonToken;
import dev.rivumi.core.internal.ServerHooks;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.request.FileValidation.FilePosition;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one of a request's trees, as a map or as a list, one file at a time. */
final class FilesReader {
    private static final int MAX_PATH_LENGTH = 4096;
    private static final List<String> FIELDS =
            List.of("path", "content", "base64", "sha256", "size", "link", "executable");
    private static final List<String> KINDS = List.of("content", "base64", "sha256", "link");
    private static final Pattern SHA256 = Pattern.compile("\\p{XDigit}{64}");

    /** A file's members, which come in any order. A value is null if it is absent or unfit. */
    private static final class Members {
        private @Nullable String path;
        private String kind = "content";
        private @Nullable Content content;
        /** A link's target, or a digest. */
        private @Nullable String text;

        private @Nullable Long size;
        private boolean isString;
        private boolean broken;
        private boolean executable;
    }

    private final JsonCursor json;
    private final ContentReader contents;
    private final HeapMeter heap;
    private final FileValidation files;
    private final ProblemList problems;
    private final UploadedFiles uploaded;

    FilesReader(
            JsonCursor json,
            ContentReader contents,
            HeapMeter heap,
            ServerHooks server,
            FileValidation files,
            ProblemList problems) {
        this.json = json;
        this.contents = contents;
        this.heap = heap;
        this.files = files;
        this.problems = problems;
        this.uploaded = new UploadedFiles(files, server);
    }

    /** Returns whether the value was a map or a list. */
    boolean read() throws IOException {
        if (json.is(JsonToken.START_OBJECT)) {
            json.members(this::readMapped);
        } else if (json.is(JsonToken.START_ARRAY)) {
            json.elements(this::readListed);
        } else {
            return false;
        }
        uploaded.resolve();
        return true;
    }

    private void readMapped(String path) throws IOException {
        if (files.admitsAnother()) {
            Members file = new Members();
            readValue(file, "content");
            add(FilePosition.inMap(path), file);
        }
    }

    private void readListed(int index) throws IOException {
        if (!files.admitsAnother()) {
            return;
        }
        String pointer = files.pointer() + "/" + index;
        if (!json.is(JsonToken.START_OBJECT)) {
            problems.add(INVALID_SOURCE_PATH, pointer, "A file is an object with a path and its content.");
            return;
        }
        Members file = new Members();
        Set<String> given = json.fields(pointer, FIELDS, name -> readMember(pointer, file, name));
        if (file.path == null) {
            problems.add(INVALID_SOURCE_PATH, pointer + "/path", "A file needs a path, as a short string.");
        } else if (KINDS.stream().filter(given::contains).count() != 1
                || given.contains("size") != given.contains("sha256")) {
            files.addPath(new FilePosition(index, file.path));
            problems.add(
                    INVALID_FILE_CONTENT,
                    pointer,
                    "A file needs exactly one of content, base64, link, and sha256 with size.");
        } else {
            add(new FilePosition(index, file.path), file);
        }
    }

    private void readMember(String pointer, Members file, String name) throws IOException {
        switch (name) {
            case "path" -> file.path = json.string(MAX_PATH_LENGTH);
            case "size" -> file.size = json.wholeNumber();
            case "executable" -> {
                file.executable = json.is(JsonToken.VALUE_TRUE);
                if (!file.executable && !json.is(JsonToken.VALUE_FALSE)) {
                    problems.add(INVALID_FILE_CONTENT, pointer + "/executable", "executable must be true or false.");
                }
            }
            default -> readValue(file, name);
        }
    }

    private void readValue(Members file, String kind) throws IOException {
        file.kind = kind;
        file.isString = json.is(JsonToken.VALUE_STRING);
        if (!file.isString) {
            return;
        }
        try {
            switch (kind) {
                case "content" ->
                    file.content = contents.text(files.maxFileBytes()).orElse(null);
                case "base64" ->
                    file.content = contents.base64(files.maxFileBytes()).orElse(null);
                default -> file.text = json.string(Integer.MAX_VALUE);
            }
        } catch (CharacterCodingException e) {
            file.broken = true;
        }
    }

    private void add(FilePosition place, Members file) {
        heap.addFile();
        String path = place.path();
        if (!file.isString) {
            refuse(place, file.kind, "The " + file.kind + " of a file must be a string.");
        } else if (file.broken) {
            refuse(
                    place,
                    file.kind,
                    file.kind.equals("base64")
                            ? "This is not base64 in the standard alphabet (+ and /)."
                            : SourceFile.brokenUnicode(path));
        } else if (file.content != null) {
            files.add(place, file.kind, Entry.file(path, file.executable, file.content));
        } else if (file.text == null) {
            files.refuse(place, file.kind, SOURCE_FILE_TOO_LARGE, files.tooLarge(Texts.quote(path)));
        } else if (file.kind.equals("sha256")) {
            addUploaded(place, file.text, file);
        } else if (file.executable) {
            refuse(place, file.kind, "A link cannot be executable. Mark its target instead.");
        } else {
            files.add(place, file.kind, Entry.link(path, file.text));
        }
    }

    private void addUploaded(FilePosition place, String sha256, Members file) {
        if (!SHA256.matcher(sha256).matches()) {
            refuse(place, "sha256", "A sha256 is 64 hexadecimal digits.");
        } else if (file.size == null || file.size < 0) {
            refuse(place, "size", "The size of a file is the whole number of its bytes.");
        } else if (file.size > files.maxFileBytes()) {
            files.refuse(place, "size", SOURCE_FILE_TOO_LARGE, files.tooLarge(Texts.quote(place.path())));
        } else {
            uploaded.add(place, file.executable, Digest.parse(sha256), file.size);
        }
    }

    private void refuse(FilePosition place, String member, String message) {
        files.refuse(place, member, INVALID_FILE_CONTENT, message);
    }
}
