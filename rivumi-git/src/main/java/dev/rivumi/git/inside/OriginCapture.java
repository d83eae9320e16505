package dev.rivumi.git.inside;

import dev.rivumi.core.internal.RepositoryLoader.Source;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.request.RequestPolicy;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;

/** Notes what {@link GitFolders} needs of the caller's repository, as entries for a request's repository tree. */
public final class OriginCapture {
    /** The entry with the 40 digits of the commit that was run. A request made from a folder has none. */
    public static final String COMMIT = "commit";

    private OriginCapture() {}

    /**
     * Returns the entries, of which there is always one at least.
     *
     * @param head the commit that was asked for, or else the one that is checked out
     * @param files what was loaded
     * @throws dev.rivumi.request.RequestRefusedException if a history or base cannot or must not be sent
     */
    public static Tree of(
            GitRepository repository,
            Optional<ObjectId> head,
            Source source,
            Tree files,
            Exclusions exclusions,
            RequestPolicy policy)
            throws IOException {
        boolean wantsHistory = source.history() > 0 || source.base() != null;
        if (head.isEmpty()) {
            if (wantsHistory) {
                throw repository.usesSha256() ? HistoryRefusals.sha256() : HistoryRefusals.noCommit();
            }
            return new RepositoryOrigin(Optional.empty(), Optional.empty()).toTree();
        }
        RepositoryTags tags = new RepositoryTags(repository.jgit());
        HistoryCapture capture = new HistoryCapture(repository, files, exclusions, policy.maxTotalBytes());
        Optional<SentHistory> history =
                wantsHistory ? Optional.of(capture.take(head.get(), source, tags)) : Optional.empty();
        Tree origin = new RepositoryOrigin(tags.nearest(head.get()), history).toTree();
        Entry commit = Entry.text(COMMIT, head.get().name());
        return source.revision() == null ? origin : origin.plus(Tree.of(List.of(commit)));
    }
}
