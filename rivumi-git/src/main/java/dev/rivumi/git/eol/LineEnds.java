package dev.rivumi.git.eol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.eol.LineEndConversion.Kind;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How git converts the files of one tree, by its attributes and by what {@link LineEndCapture} noted of the caller's
 * repository. Both are untrusted: whatever is too large or slow to apply is an {@link IOException}. Not thread-safe.
 */
public final class LineEnds {
    // The entries of a request's repository tree. All but the first are absent where they would be empty.
    static final String FOLDER = "line-ends/folder";
    static final String OBJECT_FORMAT = "line-ends/object-format";
    static final String AUTOCRLF = "line-ends/autocrlf";
    static final String EOL = "line-ends/eol";
    static final String GLOBAL_ATTRIBUTES = "line-ends/global-attributes";
    static final String INFO_ATTRIBUTES = "line-ends/info-attributes";
    static final String ATTRIBUTES_AT_DEPTH = "line-ends/attributes-";
    static final String CRLF_BLOBS = "line-ends/crlf-blobs";

    private static final int MAX_CRLF_BLOBS_BYTES = 16 << 20;

    private final GitAttributes attributes = new GitAttributes();
    private final String prefix;
    private final String autocrlf;
    private final boolean textIsCrlf;
    private final List<String> crlfBlobs;
    private final boolean hasAttributes;

    private LineEnds(Tree files, Tree repository) throws IOException {
        String folder = text(repository, FOLDER, PathRules.MAX_PATH_BYTES);
        prefix = PathRules.problem(folder).isEmpty() ? folder + "/" : "";
        autocrlf = text(repository, AUTOCRLF, PathRules.MAX_PATH_BYTES);
        textIsCrlf = autocrlf.isEmpty()
                ? text(repository, EOL, PathRules.MAX_PATH_BYTES).equals("crlf")
                : autocrlf.equals("true");
        crlfBlobs = text(repository, CRLF_BLOBS, MAX_CRLF_BLOBS_BYTES)
                .lines()
                .flatMap(path -> files.find(path).stream())
                .map(Entry::path)
                .distinct()
                .sorted()
                .toList();
        attributes.add("", content(repository, GLOBAL_ATTRIBUTES));
        List<String> above = Entry.foldersAbove(Entry.parentOf(prefix));
        for (int depth = 0; depth < above.size(); depth++) {
            attributes.add(above.get(depth), content(repository, ATTRIBUTES_AT_DEPTH + depth));
        }
        for (Entry entry : files.entries()) {
            if (GitAttributes.isAttributesFile(entry)) {
                attributes.add(Entry.parentOf(prefix + entry.path()), entry.content());
            }
        }
        attributes.override(content(repository, INFO_ATTRIBUTES));
        hasAttributes = !attributes.isEmpty();
    }

    /**
     * Reads the rules.
     *
     * @param files the folder's files, of which only the {@code .gitattributes} are read
     * @param repository a request's repository tree
     */
    public static LineEnds of(Tree files, Tree repository) throws IOException {
        return new LineEnds(files, repository);
    }

    /** Returns the algorithm by which the repository names its blobs. */
    public static String hashAlgorithm(Tree repository) {
        return repository.find(OBJECT_FORMAT).isPresent() ? "SHA-256" : "SHA-1";
    }

    /** Returns the way from the repository's root to the files: {@code ""}, or a path that ends in {@code /}. */
    public String prefix() {
        return prefix;
    }

    /** Returns false if it is plain that no file is converted. */
    public boolean mayConvert() {
        return hasAttributes || !autocrlf.isEmpty();
    }

    /** Returns how git converts the file, which must not be a link, at a path in the folder. */
    public LineEndConversion conversion(String path) throws IOException {
        if (!mayConvert()) {
            return LineEndConversion.NONE;
        }
        Map<String, String> found = attributes.of(prefix + path);
        String text = Stream.of("text", "crlf")
                .map(name -> found.getOrDefault(name, ""))
                .filter(List.of(GitAttributes.SET, GitAttributes.UNSET, "auto", "input")::contains)
                .findFirst()
                .orElse("");
        String eol = found.getOrDefault("eol", "");
        boolean hasEol = eol.equals("lf") || eol.equals("crlf");
        boolean unspecified = text.isEmpty() && !hasEol;
        if (text.equals(GitAttributes.UNSET) || (unspecified && autocrlf.isEmpty())) {
            return LineEndConversion.NONE;
        }
        return new LineEndConversion(
                unspecified || text.equals("auto") ? Kind.GUESSED : Kind.TEXT,
                hasEol ? eol.equals("crlf") : textIsCrlf && !text.equals("input"),
                Collections.binarySearch(crlfBlobs, path) >= 0);
    }

    /** Returns an attribute by which git changes more than the file's line ends, such as {@code filter=lfs}. */
    public Optional<String> otherConversion(String path) throws IOException {
        Map<String, String> found = attributes.of(prefix + path);
        return Stream.of("filter", "working-tree-encoding")
                .filter(name -> !List.of(GitAttributes.UNSET, GitAttributes.UNSPECIFIED, "")
                        .contains(found.getOrDefault(name, "")))
                .map(name -> (name + "=" + found.get(name)).replace("=" + GitAttributes.SET, ""))
                .findFirst();
    }

    private static Content content(Tree repository, String name) {
        return repository.find(name).map(Entry::content).orElse(Content.EMPTY);
    }

    private static String text(Tree repository, String name, int maxBytes) throws IOException {
        Content content = content(repository, name);
        if (content.size() > maxBytes) {
            throw new IOException("The request's repository entry " + name + " is larger than " + maxBytes + " bytes.");
        }
        return new String(content.toBytes(), UTF_8);
    }
}
