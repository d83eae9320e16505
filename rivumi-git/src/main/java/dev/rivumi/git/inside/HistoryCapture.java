package dev.rivumi.git.inside;

import dev.rivumi.core.internal.RepositoryLoader.Source;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.pack.Pack;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.git.speed.RecentlyUsed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * Takes real commits from the caller's repository.
 *
 * @param files the request's, which share {@code maxTotalBytes} with the history
 */
record HistoryCapture(GitRepository repository, Tree files, Exclusions exclusions, long maxTotalBytes) {
    private record Question(Path repository, HistoryPack objects, long maxTotalBytes) {}

    /** So that further requests on the same commits neither pack nor upload them again. */
    private static final RecentlyUsed<Question, Pack> PACKS = new RecentlyUsed<>(4);

    /** @throws dev.rivumi.request.RequestRefusedException if the commits cannot or must not be sent */
    SentHistory take(ObjectId headId, Source source, RepositoryTags tags) throws IOException {
        String baseName = source.base();
        Optional<ObjectId> base = baseName == null ? Optional.empty() : Optional.of(repository.resolveCommit(baseName));
        try (RevWalk walk = new RevWalk(repository.jgit())) {
            walk.setRetainBody(false);
            RevCommit head = walk.parseCommit(headId);
            SentCommits commits = new SentCommits(walk, head);
            commits.addLast(source.history());
            if (base.isPresent()) {
                commits.addBase(walk.parseCommit(base.get()));
            }
            ObjectReader reader = walk.getObjectReader();
            CommittedFiles committed = new CommittedFiles(reader, commits.all(), files, repository.prefix());
            refuseSubfolder(committed);
            HistoryLeakCheck.refuseAny(committed.absent(), files, exclusions, reader);

            Map<String, ObjectId> sentTags = tags.of(Set.copyOf(commits.all()));
            HistoryRefusals.requireFewTags(sentTags.size());
            Set<ObjectId> tips = new HashSet<>(sentTags.values());
            tips.add(head.copy());
            base.ifPresent(tips::add);
            HistoryPack objects = new HistoryPack(tips, commits.shallow());
            return new SentHistory(
                    pack(objects, committed, reader),
                    new SentHistory.Head(head.copy(), head.getTree().copy(), Math.max(0, head.getCommitTime())),
                    commits.oldest(),
                    base,
                    objects.shallow(),
                    sentTags,
                    committed.submodules());
        } catch (MissingObjectException e) {
            throw HistoryRefusals.missing(e.getObjectId());
        }
    }

    private void refuseSubfolder(CommittedFiles committed) {
        String prefix = repository.prefix();
        if (prefix.isEmpty()) {
            return;
        }
        committed.absent().forEach((file, commit) -> {
            if (!file.path().startsWith(prefix)) {
                throw HistoryRefusals.reveals(
                        file.path(), commit, "lies outside the folder", "Give the repository's root folder");
            }
        });
        throw HistoryRefusals.subfolder(prefix);
    }

    private Pack pack(HistoryPack objects, CommittedFiles committed, ObjectReader reader) throws IOException {
        long room = maxTotalBytes - files.totalBytes();
        Pack pack = PACKS.findOrCompute(new Question(repository.commonFolder(), objects, maxTotalBytes), () -> {
            if (committed.exceed(maxTotalBytes)) {
                throw HistoryRefusals.tooLarge(maxTotalBytes);
            }
            return objects.write(reader, bytes -> requireRoom(bytes, room));
        });
        requireRoom(pack.objects().size() + pack.index().size(), room);
        return pack;
    }

    private void requireRoom(long bytes, long room) {
        if (bytes > room) {
            throw HistoryRefusals.tooLarge(maxTotalBytes);
        }
    }
}
