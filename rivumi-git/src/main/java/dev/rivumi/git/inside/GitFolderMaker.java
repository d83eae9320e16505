package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.eol.SandboxLineEnds;
import dev.rivumi.git.pack.FileBatch;
import dev.rivumi.git.pack.GitObject;
import dev.rivumi.git.pack.Pack;
import dev.rivumi.git.pack.PackedBlobs;
import dev.rivumi.git.pack.Packer;
import dev.rivumi.git.speed.ParallelWork;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;

/** Puts one {@code .git} together. */
final class GitFolderMaker {
    /** Up to here, files share the pack of the trees, since a pack of their own costs more to lay out than to make. */
    private static final long TINY_BYTES = 32 << 10;

    private final Tree files;
    private final RepositoryOrigin origin;
    private final Map<String, ObjectId> submodules;
    private final SandboxLineEnds lineEnds;
    private final List<TrackedFile> committed = new ArrayList<>();
    private final Map<Digest, FileBatch.Blobs> blobs = new ConcurrentHashMap<>();

    /** What goes into the one pack that is never reused. */
    private final Map<ObjectId, GitObject> objects = new LinkedHashMap<>();

    private GitFolderMaker(Tree all, Tree repository) throws IOException {
        this.origin = RepositoryOrigin.read(repository);
        this.submodules = origin.submodulesAmong(all);
        this.files = submodules.isEmpty()
                ? all
                : all.filter(entry -> !IndexWriter.isAtOrBelow(entry.path(), submodules.keySet()));
        this.lineEnds = new SandboxLineEnds(all, repository);
    }

    /** @param earlier folders of the same owner, whose packs may be reused */
    static GitFolder make(Tree files, Tree repository, List<String> intentToAdd, List<GitFolder> earlier)
            throws IOException {
        GitFolderMaker maker = new GitFolderMaker(files, repository);
        Digest rules = maker.lineEnds.digest();
        maker.addFiles(earlier.stream()
                .filter(folder -> folder.lineEndRules().equals(rules))
                .toList());
        return new GitFolder(maker.entries(intentToAdd), rules, Map.copyOf(maker.blobs));
    }

    private void addFiles(List<GitFolder> earlier) throws IOException {
        List<FileBatch> batches = FileBatch.split(files);
        if (batches.size() == 1 && files.totalBytes() <= TINY_BYTES) {
            List<Entry> entries = batches.get(0).entries();
            track(
                    entries,
                    lineEnds.blobsOf(entries).stream()
                            .map(blob -> add(new GitObject(Constants.OBJ_BLOB, blob.toBytes())))
                            .toList());
        } else {
            pack(batches, earlier);
        }
        submodules.forEach((path, commit) -> committed.add(TrackedFile.submodule(path, commit)));
        committed.sort(TrackedFile.GIT_ORDER);
    }

    private void pack(List<FileBatch> batches, List<GitFolder> earlier) throws IOException {
        List<FileBatch> unseen = new ArrayList<>();
        for (FileBatch batch : batches) {
            earlier.stream()
                    .map(folder -> folder.blobs().get(batch.key()))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresentOrElse(known -> blobs.put(batch.key(), known), () -> unseen.add(batch));
        }
        if (!unseen.isEmpty()) {
            compress(unseen, earlier);
        }
        for (FileBatch batch : batches) {
            track(
                    batch.entries(),
                    Objects.requireNonNull(blobs.get(batch.key())).ids());
        }
    }

    private void compress(List<FileBatch> batches, List<GitFolder> earlier) throws IOException {
        Map<String, PackedBlobs> earlierVersions = new HashMap<>();
        for (GitFolder folder : earlier) {
            folder.blobs().values().forEach(batch -> earlierVersions.putIfAbsent(batch.lastPath(), batch.packed()));
        }
        ParallelWork.run(batches, 1, share -> {
            try (Spool spool = new Spool();
                    Packer packer = new Packer(spool, Deflater.BEST_SPEED)) {
                for (FileBatch batch; (batch = share.get()) != null; ) {
                    List<Content> contents = lineEnds.blobsOf(batch.entries());
                    PackedBlobs before = earlierVersions.getOrDefault(batch.lastPath(), PackedBlobs.NONE);
                    PackedBlobs packed = packer.pack(new LinkedHashSet<>(contents), List.of(), before);
                    blobs.put(batch.key(), new FileBatch.Blobs(batch.lastPath(), packed, packed.idsOf(contents)));
                }
            }
        });
    }

    private void track(List<Entry> entries, List<ObjectId> ids) {
        for (int i = 0; i < entries.size(); i++) {
            committed.add(TrackedFile.of(entries.get(i), ids.get(i)));
        }
    }

    private Tree entries(List<String> intentToAdd) throws IOException {
        ObjectId root = TreeObjects.write(committed, this::add);
        List<Entry> entries = new ArrayList<>(SandboxRefs.entries(root, origin, this::add));
        entries.addAll(SettingsFiles.entries(lineEnds));
        Set<String> added = intentToAdd.stream()
                .filter(path -> files.find(path).isEmpty() && !IndexWriter.isAtOrBelow(path, submodules.keySet()))
                .collect(Collectors.toSet());
        if (!added.isEmpty()) {
            add(TrackedFile.EMPTY_BLOB);
        }
        List<Pack> packs = new ArrayList<>();
        try (Spool spool = new Spool();
                Packer packer = new Packer(spool, Deflater.NO_COMPRESSION)) {
            packs.add(packer.pack(Set.of(), objects.values(), PackedBlobs.NONE).pack());
            List<TrackedFile> index = IndexWriter.withIntended(committed, added);
            entries.add(Entry.file(".git/index", false, spool.write(out -> IndexWriter.write(index, out))));
        }
        blobs.values().forEach(batch -> packs.add(batch.packed().pack()));
        origin.history().ifPresent(history -> packs.add(history.pack()));
        // Two batches of the same contents have the same pack.
        Map<Content, Pack> distinct = new HashMap<>();
        packs.forEach(pack -> distinct.putIfAbsent(pack.objects(), pack));
        distinct.values().forEach(pack -> entries.addAll(pack.entries()));
        return Tree.of(entries);
    }

    private ObjectId add(GitObject object) {
        objects.put(object.id(), object);
        return object.id();
    }
}
