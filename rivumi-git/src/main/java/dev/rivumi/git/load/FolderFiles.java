package dev.rivumi.git.load;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.load.FolderScan.Found;
import dev.rivumi.git.load.ReadCache.Known;
import dev.rivumi.request.RequestPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Loads a folder: finds its files, reads those that changed since the last time, and leaves out stray credentials. */
final class FolderFiles {
    private static final int FILES_PER_WORKER = 4;

    private FolderFiles() {}

    static Selection read(Path root, GitView view, CallerRules callerRules, RequestPolicy policy) throws IOException {
        FolderScan.Result scan = FolderScan.scan(root, view, callerRules, policy);
        Map<String, Known> contents = contentsOf(root, scan.files(), policy);
        List<Entry> entries = new ArrayList<>(contents.size());
        List<String> credentials = new ArrayList<>();
        for (Found file : scan.files()) {
            Known known = contents.get(file.path());
            if (known != null && known.credential() && !file.tracked() && !callerRules.insistOn(file.path())) {
                credentials.add(file.path());
            } else if (known != null) {
                entries.add(Entries.withMode(known.entry(), file.mode()));
            }
        }
        List<String> warnings = new ArrayList<>(Selection.leftOut(
                "Untracked files that look like credentials",
                credentials,
                "To send one on purpose, track it with git add, or name it as in ignore(\"!path\")."));
        warnings.addAll(Selection.leftOut(
                "Untracked files outside the sparse checkout",
                scan.outsideSparseCheckout(),
                "To send one, widen the checkout, or track it with git add --sparse."));
        return new Selection(Tree.of(entries), List.copyOf(warnings));
    }

    /** Returns them by path, but for those that vanished meanwhile. */
    private static Map<String, Known> contentsOf(Path root, List<Found> files, RequestPolicy policy)
            throws IOException {
        Map<String, Known> before = ReadCache.SHARED.recall(root);
        Map<String, Known> now = new ConcurrentHashMap<>(files.size());
        List<Found> changed = new ArrayList<>();
        for (Found file : files) {
            Known known = before.get(file.path());
            if (known != null && known.version().equals(file.stat())) {
                now.put(known.entry().path(), known);
            } else {
                changed.add(file);
            }
        }
        AtomicLong bytesRead = new AtomicLong();
        Parallel.run(changed, FILES_PER_WORKER, share -> {
            try (Spool spool = new Spool()) {
                for (Found file; (file = share.get()) != null; ) {
                    DiskFile.read(file, spool, policy.maxFileBytes()).ifPresent(known -> {
                        now.put(known.entry().path(), known);
                        bytesRead.addAndGet(known.entry().size());
                    });
                }
            }
        });
        ReadCache.SHARED.remember(root, now, bytesRead.get());
        return now;
    }
}
