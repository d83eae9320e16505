package dev.rivumi.git.inside;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/** A commit's ancestors in the order of {@code git log}. Unlike a {@link RevWalk}, it shows what it has yet to visit. */
final class NewestFirstWalk {
    private record Waiting(RevCommit commit, int arrival) {}

    private final RevWalk parser;
    private final Set<RevCommit> reached = new HashSet<>();
    private final Queue<Waiting> waiting = new PriorityQueue<>(
            Comparator.comparingInt((Waiting next) -> -next.commit().getCommitTime())
                    .thenComparingInt(Waiting::arrival));

    NewestFirstWalk(RevCommit start, RevWalk parser) throws IOException {
        this.parser = parser;
        reach(start);
    }

    boolean hasNext() {
        return !waiting.isEmpty();
    }

    /** Returns the newest commit that is waiting, and lets its parents wait. */
    RevCommit next() throws IOException {
        RevCommit commit = waiting.remove().commit();
        for (RevCommit parent : commit.getParents()) {
            reach(parent);
        }
        return commit;
    }

    private void reach(RevCommit commit) throws IOException {
        if (reached.add(commit)) {
            parser.parseHeaders(commit);
            waiting.add(new Waiting(commit, reached.size()));
        }
    }

    boolean allWaiting(Predicate<RevCommit> test) {
        return waiting.stream().map(Waiting::commit).allMatch(test);
    }
}
