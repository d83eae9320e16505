package dev.rivumi.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.request.SourceFile;
import dev.rivumi.run.Changes;
import dev.rivumi.run.FileChange;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the changes that a unified diff of text files, with or without git's headers, makes to a request's files. */
final class CannedPatch {
    private static final String NOTHING = "/dev/null";
    private static final Pattern SAME_PATH_TWICE = Pattern.compile("diff --git (\"?)a/(.*)\\1 (\"?b/\\2\"?)");
    private static final Pattern HEADER = Pattern.compile(
            "(---|\\+\\+\\+|rename from|rename to|new file mode|new mode|deleted file mode|GIT binary|Binary files) ([^\t]*).*");

    private final Deque<String> lines;
    private final Map<String, SourceFile> files = new HashMap<>();

    private CannedPatch(String patch, List<SourceFile> given) {
        lines = new ArrayDeque<>(List.of(patch.split("\n")));
        given.forEach(file -> files.put(file.path(), file));
    }

    /** Returns nothing if the text is no such diff, or does not fit the files. */
    static Optional<Changes> changes(String patch, List<SourceFile> given) {
        try {
            return Optional.of(new CannedPatch(patch, given).read()).filter(changes -> !changes.isEmpty());
        } catch (IllegalArgumentException misfit) {
            return Optional.empty();
        }
    }

    private Changes read() {
        List<FileChange> changes = new ArrayList<>();
        while (!lines.isEmpty()) {
            if (next("diff --git ") || next("--- ")) {
                changes.addAll(readFile(readHeaders()));
            } else {
                lines.remove();
            }
        }
        return Changes.of(changes);
    }

    private Map<String, String> readHeaders() {
        Map<String, String> headers = new HashMap<>();
        Matcher named = SAME_PATH_TWICE.matcher(next("diff --git ") ? lines.remove() : "");
        if (named.matches()) {
            headers.putAll(Map.of("---", named.group(3), "+++", named.group(3)));
        }
        while (!lines.isEmpty() && !next("@@") && !next("diff --git ")) {
            Matcher header = HEADER.matcher(lines.remove());
            if (header.matches()) {
                headers.put(header.group(1), header.group(2));
            }
        }
        if (headers.containsKey("GIT binary") || headers.containsKey("Binary files")) {
            throw new IllegalArgumentException("The patch is binary.");
        }
        return headers;
    }

    private List<FileChange> readFile(Map<String, String> headers) {
        String from = headers.containsKey("new file mode") ? NOTHING : path(headers, "rename from", "---");
        String to = headers.containsKey("deleted file mode") ? NOTHING : path(headers, "rename to", "+++");
        SourceFile before = files.get(from);
        if ((before == null && !from.equals(NOTHING)) || (files.containsKey(to) && !to.equals(from))) {
            throw new IllegalArgumentException("The patch is for other files.");
        }
        String text = Hunks.apply(lines, before == null ? "" : textOf(before));
        SourceFile after = to.equals(NOTHING) ? null : file(to, text, mode(headers, before));
        if (before != null && after != null && from.equals(to)) {
            return List.of(FileChange.modified(before, after));
        }
        return Stream.concat(
                        Stream.ofNullable(before).map(FileChange::deleted),
                        Stream.ofNullable(after).map(FileChange::added))
                .toList();
    }

    private boolean next(String start) {
        return Objects.requireNonNullElse(lines.peek(), "").startsWith(start);
    }

    private static String textOf(SourceFile file) {
        return file.linkTarget().orElseGet(() -> UTF_8.decode(file.content()).toString());
    }

    private static String mode(Map<String, String> headers, @Nullable SourceFile before) {
        String kept =
                before == null ? "" : before.linkTarget().isPresent() ? "120000" : before.executable() ? "100755" : "";
        return headers.getOrDefault("new mode", headers.getOrDefault("new file mode", kept));
    }

    private static SourceFile file(String path, String text, String mode) {
        return mode.equals("120000")
                ? SourceFile.link(path, text)
                : SourceFile.text(path, text).withExecutable(mode.equals("100755"));
    }

    private static String path(Map<String, String> headers, String renamed, String prefixed) {
        return headers.containsKey(renamed)
                ? unquote(headers.get(renamed))
                : unquote(headers.getOrDefault(prefixed, NOTHING)).replaceFirst("^[ab]/", "");
    }

    /** Git quotes a name as C does, with each byte beyond ASCII in octal. */
    private static String unquote(String name) {
        if (!name.startsWith("\"")) {
            return name;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        name.substring(1, name.length() - 1).translateEscapes().chars().forEach(bytes::write);
        return bytes.toString(UTF_8);
    }
}
