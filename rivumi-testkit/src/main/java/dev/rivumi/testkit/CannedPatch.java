package dev.rivumi.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.request.SourceFile;
import dev.rivumi.run.Changes;
import dev.rivumi.run.FileChange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out the changes that a unified diff, with or without git's headers, makes to a request's files. */
final class CannedPatch {
    private static final String NOTHING = "/dev/null";
    private static final Pattern SAME_PATH_TWICE = Pattern.compile("diff --git (\"?)a/(.*)\\1 (\"?b/\\2\"?)");
    private static final Pattern HEADER = Pattern.compile(
            "(---|\\+\\+\\+|rename from|rename to|new file mode|new mode|deleted file mode|index|Binary files) ([^\t]*).*");

    private final Deque<String> lines;
    private final Map<String, SourceFile> given = new HashMap<>();
    private final Map<String, SourceFile> files = new HashMap<>();
    private final Set<String> touched = new HashSet<>();

    private CannedPatch(String patch, List<SourceFile> originals) {
        lines = new ArrayDeque<>(List.of(patch.split("\n")));
        originals.forEach(file -> given.put(file.path(), file));
        files.putAll(given);
    }

    /** Returns nothing if the text is no such diff, or does not fit the files. */
    static Optional<Changes> changes(String patch, List<SourceFile> given) {
        try {
            return Optional.of(new CannedPatch(patch, given).read()).filter(changes -> !changes.isEmpty());
        } catch (IllegalArgumentException misfit) {
            return Optional.empty();
        }
    }

    /** A path can come twice, as when a file becomes a link. */
    private Changes read() {
        while (!lines.isEmpty()) {
            if (next("diff --git ") || next("--- ")) {
                readFile(readHeaders());
            } else {
                lines.remove();
            }
        }
        List<FileChange> changes = new ArrayList<>();
        for (String path : touched) {
            SourceFile before = given.get(path);
            SourceFile after = files.get(path);
            if (before != null) {
                changes.add(after == null ? FileChange.deleted(before) : FileChange.modified(before, after));
            } else if (after != null) {
                changes.add(FileChange.added(after));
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
        while (!lines.isEmpty() && !next("@@") && !next(BinaryHunks.START) && !next("diff --git ")) {
            Matcher header = HEADER.matcher(lines.remove());
            if (header.matches()) {
                headers.put(header.group(1), header.group(2));
            }
        }
        if (headers.containsKey("Binary files")) {
            throw new IllegalArgumentException("The patch leaves a binary file's content out.");
        }
        return headers;
    }

    private void readFile(Map<String, String> headers) {
        String from = headers.containsKey("new file mode") ? NOTHING : path(headers, "rename from", "---");
        String to = headers.containsKey("deleted file mode") ? NOTHING : path(headers, "rename to", "+++");
        SourceFile before = files.remove(from);
        if ((before == null && !from.equals(NOTHING)) || files.containsKey(to)) {
            throw new IllegalArgumentException("The patch is for other files.");
        }
        byte[] content = before == null ? new byte[0] : bytesOf(before);
        content = next(BinaryHunks.START)
                ? BinaryHunks.apply(lines, headers.getOrDefault("index", ""), content)
                : UnifiedHunks.apply(lines, content);
        if (!to.equals(NOTHING)) {
            files.put(to, file(to, content, mode(headers, before)));
        }
        touched.addAll(List.of(from, to));
    }

    private boolean next(String start) {
        return Objects.requireNonNullElse(lines.peek(), "").startsWith(start);
    }

    private static byte[] bytesOf(SourceFile file) {
        return file.linkTarget()
                .map(target -> target.getBytes(UTF_8))
                .orElseGet(() -> file.entry().content().toBytes());
    }

    private static String mode(Map<String, String> headers, @Nullable SourceFile before) {
        String kept =
                before == null ? "" : before.linkTarget().isPresent() ? "120000" : before.executable() ? "100755" : "";
        return headers.getOrDefault("new mode", headers.getOrDefault("new file mode", kept));
    }

    private static SourceFile file(String path, byte[] content, String mode) {
        return mode.equals("120000")
                ? SourceFile.link(path, new String(content, UTF_8))
                : SourceFile.binary(path, content).withExecutable(mode.equals("100755"));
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
        if (name.length() == 1 || !name.endsWith("\"")) {
            throw new IllegalArgumentException("A name's quote is not closed.");
        }
        String bytes = new String(name.substring(1, name.length() - 1).getBytes(UTF_8), ISO_8859_1);
        return new String(bytes.translateEscapes().getBytes(ISO_8859_1), UTF_8);
    }
}
