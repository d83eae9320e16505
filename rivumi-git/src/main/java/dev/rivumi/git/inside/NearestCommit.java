package dev.rivumi.git.inside;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevFlag;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * Chooses among tagged commits as {@code git describe} does: of the ten newest ancestors, the one that lacks the fewest
 * of the head's commits. JGit's own command would walk a history of any length.
 */
final class NearestCommit {
    private static final int MAX_CANDIDATES = 10;
    private static final int MAX_COMMITS = 50_000;

    private static final class Candidate {
        final RevCommit commit;
        final RevFlag ancestry;
        int lacking;

        Candidate(RevCommit commit, RevFlag ancestry, int lacking) {
            this.commit = commit;
            this.ancestry = ancestry;
            this.lacking = lacking;
            commit.add(ancestry);
        }

        void visit(RevCommit next) {
            if (!next.has(ancestry)) {
                lacking++;
                return;
            }
            for (RevCommit parent : next.getParents()) {
                parent.add(ancestry);
            }
        }
    }

    private NearestCommit() {}

    static Optional<ObjectId> among(Set<ObjectId> tagged, ObjectId head, RevWalk walk) throws IOException {
        List<Candidate> candidates = new ArrayList<>();
        NewestFirstWalk commits = new NewestFirstWalk(walk.parseCommit(head), walk);
        for (int visited = 0; commits.hasNext() && visited < MAX_COMMITS; visited++) {
            RevCommit commit = commits.next();
            if (tagged.contains(commit)) {
                if (candidates.size() == MAX_CANDIDATES) {
                    break;
                }
                candidates.add(new Candidate(commit, walk.newFlag("ancestry"), visited));
            }
            candidates.forEach(candidate -> candidate.visit(commit));
            if (best(candidates)
                    .filter(best -> commits.allWaiting(rest -> rest.has(best.ancestry)))
                    .isPresent()) {
                break;
            }
        }
        return best(candidates).map(best -> best.commit.copy());
    }

    private static Optional<Candidate> best(List<Candidate> candidates) {
        return candidates.stream().min(Comparator.comparingInt(candidate -> candidate.lacking));
    }
}
