package dev.rivumi.git.inside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.pack.GitObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;

/** The branches and tags of a sandbox's repository, and the commit and tag that the host makes for them. */
final class SandboxRefs {
    static final String NAME = "Rivumi";
    static final String EMAIL = "rivumi@example.com";
    static final String MAIN = "main";
    static final String BASE = "base";

    /** The start of 2025, fixed so that the same files give the same commit. */
    private static final long SECONDS = 1_735_689_600;

    private static final Entry HEAD = GitFolder.textFile("HEAD", "ref: " + Constants.R_HEADS + MAIN + "\n");

    private SandboxRefs() {}

    /**
     * Returns the files that name the commits.
     *
     * @param root the tree of the request's files
     * @param objects keeps an object that was made here, and gives its id
     */
    static List<Entry> entries(ObjectId root, RepositoryOrigin origin, Function<GitObject, ObjectId> objects) {
        Optional<SentHistory> history = origin.history();
        ObjectId tip = history.map(SentHistory::head)
                .map(head -> head.tree().equals(root) ? head.id() : objects.apply(commitOn(head, root)))
                .orElseGet(() -> objects.apply(commit(root, "", SECONDS, "The project's files")));
        List<Entry> entries = new ArrayList<>();
        entries.add(HEAD);
        entries.add(GitFolder.textFile(Constants.R_HEADS + MAIN, tip.name() + "\n"));

        // All in one file, so that no name from the request becomes a path.
        Map<String, ObjectId> packed = new TreeMap<>();
        ObjectId oldest = history.map(SentHistory::oldest).orElse(tip);
        origin.nearestTag().ifPresent(name -> packed.put(Constants.R_TAGS + name, objects.apply(tag(name, oldest))));
        history.ifPresent(real -> {
            real.tags().forEach((name, id) -> packed.put(Constants.R_TAGS + name, id));
            real.base().ifPresent(id -> packed.put(Constants.R_HEADS + BASE, id));
            addLines(
                    entries,
                    "shallow",
                    real.shallow().stream().map(ObjectId::name).toList());
        });
        addLines(
                entries,
                Constants.PACKED_REFS,
                packed.entrySet().stream()
                        .map(ref -> ref.getValue().name() + " " + ref.getKey())
                        .toList());
        return entries;
    }

    private static void addLines(List<Entry> entries, String name, List<String> lines) {
        if (!lines.isEmpty()) {
            entries.add(GitFolder.textFile(name, String.join("\n", lines) + "\n"));
        }
    }

    private static GitObject commitOn(SentHistory.Head head, ObjectId root) {
        return commit(root, "parent " + head.id().name() + "\n", head.seconds() + 1, "Uncommitted changes");
    }

    private static GitObject commit(ObjectId root, String parent, long seconds, String message) {
        String who = signature(seconds);
        String text = "tree " + root.name() + "\n" + parent + "author " + who + "committer " + who + "\n" + message;
        return new GitObject(Constants.OBJ_COMMIT, (text + "\n").getBytes(UTF_8));
    }

    /** Annotated, since a plain {@code git describe} sees no other kind. */
    private static GitObject tag(String name, ObjectId commit) {
        String text = "object " + commit.name() + "\ntype commit\ntag " + name + "\ntagger " + signature(SECONDS);
        return new GitObject(Constants.OBJ_TAG, (text + "\n" + name + "\n").getBytes(UTF_8));
    }

    private static String signature(long seconds) {
        return NAME + " <" + EMAIL + "> " + seconds + " +0000\n";
    }
}
