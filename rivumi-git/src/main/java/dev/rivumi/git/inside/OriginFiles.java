package dev.rivumi.git.inside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.eclipse.jgit.lib.Constants.OBJECT_ID_STRING_LENGTH;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.eclipse.jgit.lib.ObjectId;

/** The small text files that a {@link RepositoryOrigin} is stored in, one value to a line. Reading checks every value. */
record OriginFiles(Tree tree) {
    static final int MAX_LINES = 50_000;

    private static final int MAX_BYTES = 8 << 20;

    static Entry of(String path, List<String> lines) {
        return Entry.text(path, lines.stream().map(line -> line + "\n").collect(Collectors.joining()));
    }

    static Entry ofIds(String path, List<ObjectId> ids) {
        return of(path, ids.stream().map(ObjectId::name).toList());
    }

    static Entry ofNamed(String path, Map<String, ObjectId> ids) {
        return of(
                path,
                new TreeMap<>(ids)
                        .entrySet().stream()
                                .map(named -> named.getValue().name() + " " + named.getKey())
                                .toList());
    }

    static boolean isPath(String text) {
        return PathRules.problem(text).isEmpty();
    }

    static IOException malformed(String path, String problem) {
        return new IOException("the request's repository data is malformed: '" + path + "' " + problem
                + "; build the request again from the repository");
    }

    Content content(String path) throws IOException {
        return tree.find(path)
                .filter(Entry::isFile)
                .orElseThrow(() -> malformed(path, "is missing"))
                .content();
    }

    Optional<String> line(String path) throws IOException {
        List<String> lines = lines(path);
        if (lines.size() > 1) {
            throw malformed(path, "has more than one line");
        }
        return lines.stream().findFirst();
    }

    long number(String path) throws IOException {
        return line(path)
                .filter(line -> line.matches("[0-9]{1,12}"))
                .map(Long::parseLong)
                .orElseThrow(() -> malformed(path, "is not a number"));
    }

    ObjectId id(String path) throws IOException {
        return parseId(path, line(path).orElse(""));
    }

    List<ObjectId> ids(String path) throws IOException {
        List<ObjectId> ids = new ArrayList<>();
        for (String line : lines(path)) {
            ids.add(parseId(path, line));
        }
        return ids;
    }

    Map<String, ObjectId> named(String path, Predicate<String> isName) throws IOException {
        Map<String, ObjectId> ids = new TreeMap<>();
        for (String line : lines(path)) {
            String name = line.substring(Math.min(line.length(), OBJECT_ID_STRING_LENGTH + 1));
            if (line.indexOf(' ') != OBJECT_ID_STRING_LENGTH || !isName.test(name)) {
                throw malformed(path, "has a line that is not an id and a valid name");
            }
            ids.put(name, parseId(path, line.substring(0, OBJECT_ID_STRING_LENGTH)));
        }
        return ids;
    }

    private List<String> lines(String path) throws IOException {
        if (tree.find(path).isEmpty()) {
            return List.of();
        }
        Content content = content(path);
        if (content.size() > MAX_BYTES) {
            throw malformed(path, "has more than " + MAX_BYTES + " bytes");
        }
        List<String> lines = new String(content.toBytes(), UTF_8)
                .lines()
                .limit(MAX_LINES + 1)
                .toList();
        if (lines.size() > MAX_LINES) {
            throw malformed(path, "has more than " + MAX_LINES + " lines");
        }
        return lines;
    }

    private static ObjectId parseId(String path, String text) throws IOException {
        if (!text.matches("[0-9a-f]{40}")) {
            throw malformed(path, "holds something that is not an object's id");
        }
        return ObjectId.fromString(text);
    }
}
