package dev.rivumi.git.load;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.git.load.FolderScan.FoundFile;
import dev.rivumi.git.load.ReadCache.CachedFile;
import dev.rivumi.git.speed.ParallelWork;
import dev.rivumi.request.RequestPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Loads a folder: finds its files, reads those that changed since the last time, and leaves out stray credentials. */
final class FolderFiles {
    private static final int FILES_PER_WORKER = 4;
    private static final String ALL_IGNORED = "Ignore rules left out every file of the folder. Look for a rule such as"
            + " '/*' in .gitignore, in git's other ignore files or in ignore(...). Remove it, or track the files with"
            + " git add --force.";

    private FolderFiles() {}

    static LoadedFiles read(Path root, GitView view, CallerRules callerRules, RequestPolicy policy) throws IOException {
        FolderScan.Result scan = FolderScan.scan(root, view, callerRules, policy);
        @Nullable CachedFile[] contents = contentsOf(root, scan.files(), policy);
        List<Entry> entries = new ArrayList<>(contents.length);
        List<String> credentials = new ArrayList<>();
        for (int i = 0; i < contents.length; i++) {
            FoundFile file = scan.files().get(i);
            CachedFile known = contents[i];
            if (known != null && known.credential() && !file.tracked() && !callerRules.insistOn(file.path())) {
                credentials.add(file.path());
            } else if (known != null) {
                entries.add(GitEntries.withMode(known.entry(), file.mode()));
            }
        }
        LoadedFiles loaded = new LoadedFiles(Tree.of(entries), List.of())
                .leftOut(
                        "Untracked files that look like credentials",
                        credentials,
                        "To send one on purpose, track it with git add, or name it as in ignore(\"!path\").")
                .leftOut(
                        "Untracked files outside the sparse checkout",
                        scan.outsideSparseCheckout(),
                        "To send one, widen the checkout, or track it with git add --sparse.");
        return scan.ignoredAny() && entries.stream().allMatch(FolderFiles::isIgnoreFile)
                ? loaded.warn(ALL_IGNORED)
                : loaded;
    }

    private static boolean isIgnoreFile(Entry file) {
        return Entry.nameOf(file.path()).equals(IgnoreRules.FILE_NAME);
    }

    /** Returns them in the same order, with null for a file that vanished meanwhile. */
    private static @Nullable CachedFile[] contentsOf(Path root, List<FoundFile> files, RequestPolicy policy)
            throws IOException {
        Map<String, CachedFile> cached = ReadCache.SHARED.recall(root);
        @Nullable CachedFile[] contents = new CachedFile[files.size()];
        AtomicLong bytesRead = new AtomicLong();
        ParallelWork.run(IntStream.range(0, files.size()).boxed().toList(), FILES_PER_WORKER, share -> {
            try (Spool spool = new Spool()) {
                for (Integer index; (index = share.get()) != null; ) {
                    FoundFile file = files.get(index);
                    CachedFile known = cached.get(file.path());
                    if (known == null || !known.version().equals(file.stat())) {
                        known = DiskFile.read(file, spool, policy.maxFileBytes())
                                .orElse(null);
                        bytesRead.addAndGet(file.size());
                        if (known != null) {
                            cached.put(file.path(), known);
                        }
                    }
                    contents[index] = known;
                }
            }
        });
        ReadCache.SHARED.remember(root, cached, files, bytesRead.get());
        return contents;
    }
}
