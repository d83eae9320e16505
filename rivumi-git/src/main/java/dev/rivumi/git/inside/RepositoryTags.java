package dev.rivumi.git.inside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.git.speed.RecentlyUsed;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevTag;
import org.eclipse.jgit.revwalk.RevWalk;

/** The tags of the caller's repository. */
final class RepositoryTags {
    private static final int MAX_NAME_LENGTH = 255;

    /** Git would take a tag of one of these names for the branch. */
    private static final Set<String> RESERVED = Set.of(SandboxRefs.MAIN, SandboxRefs.BASE, Constants.HEAD);

    private static final RecentlyUsed<Digest, Optional<String>> NEAREST = new RecentlyUsed<>(256);

    private final Repository repository;
    private final SortedMap<String, Ref> byName = new TreeMap<>();

    RepositoryTags(Repository repository) throws IOException {
        this.repository = repository;
        for (Ref ref : repository.getRefDatabase().getRefsByPrefix(Constants.R_TAGS)) {
            String name = ref.getName().substring(Constants.R_TAGS.length());
            if (isUsable(name)) {
                byName.put(name, ref);
            }
        }
    }

    static boolean isUsable(String name) {
        return name.length() <= MAX_NAME_LENGTH
                && !RESERVED.contains(name)
                && Repository.isValidRefName(Constants.R_TAGS + name);
    }

    /** Returns the tag that {@code git describe --tags} would start from. */
    Optional<String> nearest(ObjectId head) throws IOException {
        return byName.isEmpty() ? Optional.empty() : NEAREST.findOrCompute(question(head), () -> findNearest(head));
    }

    /** Returns the tags of some commits, each with the id that its ref holds. */
    SortedMap<String, ObjectId> of(Set<ObjectId> commits) throws IOException {
        SortedMap<String, ObjectId> ids = new TreeMap<>();
        byCommit().forEach((commit, names) -> {
            if (commits.contains(commit)) {
                names.forEach(name -> ids.put(name, idOf(name)));
            }
        });
        return ids;
    }

    /** Returns a digest of all that the nearest tag depends on. */
    private Digest question(ObjectId head) throws IOException {
        MessageDigest sha256 = Digest.sha256();
        byName.keySet().forEach(name -> sha256.update((idOf(name).name() + name + "\n").getBytes(UTF_8)));
        try (ObjectReader reader = repository.newObjectReader()) {
            new TreeSet<>(reader.getShallowCommits()).forEach(id -> sha256.update(Constants.encodeASCII(id.name())));
        }
        sha256.update(Constants.encodeASCII(head.name()));
        return Digest.finish(sha256);
    }

    private Optional<String> findNearest(ObjectId head) throws IOException {
        Map<ObjectId, List<String>> byCommit = byCommit();
        try (RevWalk walk = new RevWalk(repository)) {
            walk.setRetainBody(false);
            List<String> names = NearestCommit.among(byCommit.keySet(), head, walk)
                    .map(byCommit::get)
                    .orElse(List.of());
            Optional<String> best = Optional.empty();
            long bestRank = Long.MIN_VALUE;
            for (String name : names) {
                long rank = rank(name, walk);
                if (rank > bestRank) {
                    best = Optional.of(name);
                    bestRank = rank;
                }
            }
            return best;
        } catch (MissingObjectException e) {
            return Optional.empty(); // A folder can be run even though its repository has lost a commit.
        }
    }

    /** Of one commit's tags, git prefers an annotated one, and then the newest. */
    private long rank(String name, RevWalk walk) throws IOException {
        if (!(walk.parseAny(idOf(name)) instanceof RevTag tag)) {
            return -1;
        }
        walk.parseBody(tag);
        PersonIdent tagger = tag.getTaggerIdent();
        return tagger == null ? 0 : tagger.getWhenAsInstant().getEpochSecond();
    }

    private Map<ObjectId, List<String>> byCommit() throws IOException {
        Map<ObjectId, List<String>> names = new HashMap<>();
        for (Map.Entry<String, Ref> tag : byName.entrySet()) {
            target(tag.getValue())
                    .ifPresent(id -> names.computeIfAbsent(id, unused -> new ArrayList<>())
                            .add(tag.getKey()));
        }
        return names;
    }

    private Optional<ObjectId> target(Ref tag) throws IOException {
        try {
            ObjectId peeled = repository.getRefDatabase().peel(tag).getPeeledObjectId();
            return Optional.ofNullable(peeled != null ? peeled : tag.getObjectId());
        } catch (MissingObjectException e) {
            return Optional.empty(); // Git skips a broken tag too.
        }
    }

    private ObjectId idOf(String name) {
        return Objects.requireNonNull(byName.get(name)).getObjectId();
    }
}
