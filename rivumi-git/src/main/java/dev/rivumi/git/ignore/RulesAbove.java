package dev.rivumi.git.ignore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The .gitignore files above a subfolder that was loaded. They travel in the request's repository tree, since they
 * also decide which new files enter the patch.
 *
 * @param folder the way from the repository's root to the request's files; {@code ""} if no rule lies above them
 */
public record RulesAbove(String folder, IgnoreRules rules) {
    /** The size of the largest ignore file that can travel. */
    public static final int MAX_BYTES = 8 << 20;

    private static final String FOLDER = "ignore-above/folder";
    private static final String FILE_AT_DEPTH = "ignore-above/rules-";

    /** Reads a folder's ignore file, or no bytes if it has none. */
    @FunctionalInterface
    public interface Reader {
        byte[] ignoreFileOf(String folder) throws IOException;
    }

    /** Returns the entries for a request's repository tree, which are none if no rule lies above the folder. */
    public static Tree capture(String folder, Reader reader) throws IOException {
        List<Entry> entries = new ArrayList<>();
        List<String> above = Entry.foldersAbove(folder);
        for (int depth = 0; depth < above.size(); depth++) {
            byte[] file = reader.ignoreFileOf(above.get(depth));
            if (file.length > MAX_BYTES) {
                throw new IgnoreRules.TooComplexException();
            }
            if (file.length > 0) {
                entries.add(Entry.file(FILE_AT_DEPTH + depth, false, Content.of(file)));
            }
        }
        if (!entries.isEmpty()) {
            entries.add(Entry.text(FOLDER, folder));
        }
        return Tree.of(entries);
    }

    /** Reads what {@link #capture} made. The tree is untrusted. */
    public static RulesAbove of(Tree repository) {
        String named = new String(read(repository, FOLDER), UTF_8);
        String folder = PathRules.problem(named).isEmpty() ? named : "";
        IgnoreRules rules = IgnoreRules.none();
        List<String> above = Entry.foldersAbove(folder);
        for (int depth = 0; depth < above.size(); depth++) {
            rules = rules.with(above.get(depth), read(repository, FILE_AT_DEPTH + depth));
        }
        return new RulesAbove(folder, rules);
    }

    /** Returns a path of the request as the rules know it. */
    public String fromRoot(String path) {
        return folder.isEmpty() || path.isEmpty() ? folder + path : folder + "/" + path;
    }

    private static byte[] read(Tree repository, String path) {
        Content content =
                repository.find(path).filter(Entry::isFile).map(Entry::content).orElse(Content.EMPTY);
        if (content.size() > MAX_BYTES) {
            throw new IgnoreRules.TooComplexException();
        }
        return content.toBytes();
    }
}
