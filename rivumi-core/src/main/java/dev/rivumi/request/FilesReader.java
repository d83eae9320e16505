package dev.rivumi.request;

import static dev.rivumi.request.RequestProblem.INVALID_FILE_CONTENT;
import static dev.rivumi.request.RequestProblem.INVALID_SOURCE_PATH;
import static dev.rivumi.request.RequestProblem.SOURCE_FILE_TOO_LARGE;

import com.fasterxml.jackson.core.JsonToken;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Content;
import dev.rivumi.request.DraftFiles.Place;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a request's {@code files}, as a map or as a list, one file at a time. */
final class FilesReader {
    private static final int MAX_PATH_LENGTH = 4096;
    private static final List<String> FIELDS = List.of("path", "content", "base64", "link", "executable");
    private static final List<String> KINDS = List.of("content", "base64", "link");

    /** An entry's members, which come in any order. A value is null if it is absent or of the wrong type. */
    private static final class Entry {
        private @Nullable String path;
        private String kind = "content";
        private @Nullable String value;
        private boolean tooLarge;
        private boolean executable;
    }

    private final JsonCursor json;
    private final DraftFiles files;
    private final Problems problems;
    private final int maxFileBytes;

    FilesReader(JsonCursor json, Draft draft) {
        this.json = json;
        this.files = draft.files;
        this.problems = draft.problems;
        this.maxFileBytes = draft.policy.maxFileBytes();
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
        return true;
    }

    private void readMapped(String path) throws IOException {
        if (files.admitsAnother()) {
            Entry entry = new Entry();
            readValue(entry, "content");
            add(Place.inMap(path), entry);
        }
    }

    private void readListed(int index) throws IOException {
        if (!files.admitsAnother()) {
            return;
        }
        String pointer = "/files/" + index;
        if (!json.is(JsonToken.START_OBJECT)) {
            problems.add(INVALID_SOURCE_PATH, pointer, "A file is an object with a path and its content.");
            return;
        }
        Entry entry = new Entry();
        Set<String> given = json.fields(pointer, FIELDS, name -> readMember(pointer, entry, name));
        if (entry.path == null) {
            problems.add(INVALID_SOURCE_PATH, pointer + "/path", "A file needs a path, as a short string.");
        } else if (KINDS.stream().filter(given::contains).count() != 1) {
            files.addPath(new Place(index, entry.path));
            problems.add(INVALID_FILE_CONTENT, pointer, "A file needs exactly one of content, base64 and link.");
        } else {
            add(new Place(index, entry.path), entry);
        }
    }

    private void readMember(String pointer, Entry entry, String name) throws IOException {
        if (name.equals("path")) {
            entry.path = json.string(MAX_PATH_LENGTH);
        } else if (name.equals("executable")) {
            entry.executable = json.is(JsonToken.VALUE_TRUE);
            if (!entry.executable && !json.is(JsonToken.VALUE_FALSE)) {
                problems.add(INVALID_FILE_CONTENT, pointer + "/executable", "executable must be true or false.");
            }
        } else {
            readValue(entry, name);
        }
    }

    private void readValue(Entry entry, String kind) throws IOException {
        entry.kind = kind;
        // Text has at least as many bytes as chars, so a longer string need not be looked at.
        entry.value = json.string(kind.equals("content") ? maxFileBytes : Integer.MAX_VALUE);
        entry.tooLarge = entry.value == null && json.is(JsonToken.VALUE_STRING);
    }

    private void add(Place place, Entry entry) {
        String path = place.path();
        String value = entry.value;
        if (entry.tooLarge) {
            refuse(place, entry, SOURCE_FILE_TOO_LARGE, files.tooLarge(Texts.quote(path)));
        } else if (value == null) {
            refuse(place, entry, INVALID_FILE_CONTENT, "The " + entry.kind + " of a file must be a string.");
        } else if (entry.kind.equals("link")) {
            if (entry.executable) {
                refuse(place, entry, INVALID_FILE_CONTENT, "A link cannot be executable. Mark its target instead.");
            } else {
                files.add(place, entry.kind, SourceFile.link(path, value).entry());
            }
        } else if (entry.kind.equals("base64")) {
            byte[] bytes = decode(value);
            if (bytes == null) {
                refuse(place, entry, INVALID_FILE_CONTENT, "This is not base64 in the standard alphabet (+ and /).");
            } else {
                files.add(
                        place, entry.kind, dev.rivumi.core.tree.Entry.file(path, entry.executable, Content.of(bytes)));
            }
        } else if (Texts.isWellFormed(value)) {
            files.add(
                    place,
                    entry.kind,
                    SourceFile.text(path, value)
                            .withExecutable(entry.executable)
                            .entry());
        } else {
            refuse(place, entry, INVALID_FILE_CONTENT, SourceFile.brokenUnicode(path));
        }
    }

    private void refuse(Place place, Entry entry, String code, String message) {
        files.addPath(place);
        problems.add(code, place.field(entry.kind), message);
    }

    /** Accepts the line breaks that the base64 command adds, and no other stray character. */
    private static byte @Nullable [] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64.replace("\r", "").replace("\n", ""));
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
