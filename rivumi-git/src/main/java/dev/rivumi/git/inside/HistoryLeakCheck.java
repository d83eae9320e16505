package dev.rivumi.git.inside;

import static dev.rivumi.core.internal.Texts.quote;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.inside.CommittedFiles.Version;
import dev.rivumi.git.pack.GitObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;

/** Refuses a history that holds a file which was left out, under its present name or an earlier one. */
final class HistoryLeakCheck {
    /** Files that hold no more than a line's end are alike by chance. */
    private static final int MAX_BLANK_BYTES = 2;

    private record Sighting(String path, ObjectId commit) {}

    private final Map<String, Sighting> byPath = new HashMap<>();
    private final Map<ObjectId, Sighting> byBlob = new HashMap<>();
    private final Set<Long> sizes = new HashSet<>();
    private final Set<Digest> sent;

    private HistoryLeakCheck(Tree files) {
        sent = files.entries().stream().map(entry -> entry.content().digest()).collect(Collectors.toSet());
    }

    /** @param absent the history's files that the request lacks, each with a commit that holds it */
    static void refuseAny(Map<Version, ObjectId> absent, Tree files, Exclusions exclusions, ObjectReader reader)
            throws IOException {
        if (absent.isEmpty()) {
            return;
        }
        HistoryLeakCheck check = new HistoryLeakCheck(files);
        for (Map.Entry<Version, ObjectId> file : absent.entrySet()) {
            check.add(file.getKey(), file.getValue(), exclusions, reader);
        }
        exclusions.onDisk(check::compare);
    }

    private void add(Version file, ObjectId commit, Exclusions exclusions, ObjectReader reader) throws IOException {
        Sighting sighting = new Sighting(file.path(), commit);
        if (byPath.putIfAbsent(file.path(), sighting) == null) {
            Optional<Exclusions.Reason> reason = exclusions.reason(file.path());
            if (reason.isPresent()) {
                throw HistoryRefusals.reveals(file.path(), commit, reason.get().clause, reason.get().remedy);
            }
        }
        if (byBlob.putIfAbsent(file.id(), sighting) == null) {
            sizes.add(reader.getObjectSize(file.id(), Constants.OBJ_BLOB));
        }
    }

    private void compare(String path, Path file, long size, Exclusions.Reason reason) throws IOException {
        Sighting same = byPath.get(path);
        if (same != null) {
            throw HistoryRefusals.reveals(path, same.commit(), reason.clause, reason.remedy);
        }
        if (size > MAX_BLANK_BYTES && sizes.contains(size)) {
            Sighting earlier = unsentBlob(file, size).map(byBlob::get).orElse(null);
            if (earlier != null) {
                String why = "is an earlier name of " + quote(path) + ", which " + reason.clause;
                throw HistoryRefusals.reveals(earlier.path(), earlier.commit(), why, reason.remedy);
            }
        }
    }

    /** Returns a file's id as a blob, unless the request holds the same bytes anyway. */
    private Optional<ObjectId> unsentBlob(Path file, long size) throws IOException {
        MessageDigest blob = GitObject.startId(Constants.OBJ_BLOB, size);
        MessageDigest content = Digest.sha256();
        try (InputStream in = new DigestInputStream(Files.newInputStream(file, NOFOLLOW_LINKS), blob)) {
            in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), content));
        } catch (NoSuchFileException | AccessDeniedException e) {
            return Optional.empty(); // It is no file of this user's, or no longer.
        }
        return sent.contains(Digest.finish(content)) ? Optional.empty() : Optional.of(ObjectId.fromRaw(blob.digest()));
    }
}
