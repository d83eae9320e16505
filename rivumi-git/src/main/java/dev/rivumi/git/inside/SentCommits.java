package dev.rivumi.git.inside;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.revwalk.filter.RevFilter;

/**
 * Chooses the real commits that a sandbox gets. Git can cut a commit off from all its parents or from none, so a merge
 * that is followed brings each of its parents.
 */
final class SentCommits {
    private final RevWalk walk;
    private final RevCommit head;
    private final Set<RevCommit> commits = new LinkedHashSet<>();

    SentCommits(RevWalk walk, RevCommit head) {
        this.walk = walk;
        this.head = head;
        commits.add(head);
    }

    /** Adds what {@code git log -n} shows. */
    void addLast(int count) throws IOException {
        Set<RevCommit> last = new LinkedHashSet<>();
        for (NewestFirstWalk log = new NewestFirstWalk(head, walk); log.hasNext() && last.size() < count; ) {
            last.add(log.next());
            HistoryRefusals.requireFewCommits(last.size());
        }
        for (RevCommit commit : last) {
            if (Arrays.stream(commit.getParents()).anyMatch(last::contains)) {
                follow(commit);
            }
        }
    }

    /** Adds a base, and whatever git needs to tell which of the commits it holds. To be called last. */
    void addBase(RevCommit base) throws IOException {
        Set<RevCommit> ahead = new HashSet<>();
        walk.markStart(head);
        walk.markUninteresting(base);
        walk.setRevFilter(new BoundedWalk());
        for (RevCommit commit; (commit = walk.next()) != null; ) {
            ahead.add(commit);
            follow(commit);
        }
        if (ahead.isEmpty() && !base.equals(head)) {
            throw HistoryRefusals.laterBase();
        }
        // Each commit that both sides share must be reachable from the base, or base..HEAD would list it.
        Set<RevCommit> unreached = new HashSet<>(commits);
        unreached.removeAll(ahead);
        unreached.remove(base);
        commits.add(base);
        for (NewestFirstWalk log = new NewestFirstWalk(base, walk); log.hasNext() && !unreached.isEmpty(); ) {
            RevCommit commit = log.next();
            follow(commit);
            Arrays.stream(commit.getParents()).forEach(unreached::remove);
        }
    }

    /** Returns them all, the head first. */
    Set<RevCommit> all() {
        return commits;
    }

    /** Returns those whose parents stay behind, here or already in the caller's clone. */
    List<ObjectId> shallow() throws IOException {
        Set<ObjectId> alreadyShallow = walk.getObjectReader().getShallowCommits();
        return commits.stream()
                .filter(commit -> alreadyShallow.contains(commit) || !hasItsParents(commit))
                .map(RevCommit::copy)
                .sorted()
                .toList();
    }

    /** Returns where the head's first parents end. */
    ObjectId oldest() {
        RevCommit commit = head;
        while (commit.getParentCount() > 0 && hasItsParents(commit)) {
            commit = commit.getParent(0);
        }
        return commit.copy();
    }

    private boolean hasItsParents(RevCommit commit) {
        return commits.containsAll(Arrays.asList(commit.getParents()));
    }

    private void follow(RevCommit commit) throws IOException {
        for (RevCommit parent : commit.getParents()) {
            walk.parseHeaders(parent);
            commits.add(parent);
        }
        HistoryRefusals.requireFewCommits(commits.size());
    }

    /** A walk between two commits reads all of them before it returns the first. */
    private static final class BoundedWalk extends RevFilter {
        private int visited;

        @Override
        public boolean include(RevWalk walker, RevCommit commit) {
            HistoryRefusals.requireFewCommits(++visited);
            return true;
        }

        @Override
        public boolean requiresCommitBody() {
            return false;
        }

        @Override
        public RevFilter clone() {
            return new BoundedWalk();
        }
    }
}
