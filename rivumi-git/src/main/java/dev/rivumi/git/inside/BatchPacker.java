package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.git.pack.FileBatch;
import dev.rivumi.git.pack.PackedBlobs;
import dev.rivumi.git.pack.Packer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.zip.Deflater;

/** Compresses batches of files, on several cores if there are several batches. */
final class BatchPacker {
    private static final int MAX_THREADS = 4;

    private final Queue<FileBatch> waiting;
    private final StoredForm form;
    private final Map<String, PackedBlobs> earlierVersions = new HashMap<>();
    private final Map<Digest, FileBatch.Blobs> packed = new ConcurrentHashMap<>();

    private BatchPacker(List<FileBatch> batches, StoredForm form, List<GitFolder> earlier) {
        this.waiting = new ConcurrentLinkedQueue<>(batches);
        this.form = form;
        for (GitFolder folder : earlier) {
            folder.blobs().values().forEach(blobs -> earlierVersions.putIfAbsent(blobs.lastPath(), blobs.packed()));
        }
    }

    /** Returns the blobs of each batch, by its key. */
    static Map<Digest, FileBatch.Blobs> pack(List<FileBatch> batches, StoredForm form, List<GitFolder> earlier)
            throws IOException {
        return batches.isEmpty() ? Map.of() : new BatchPacker(batches, form, earlier).packAll();
    }

    private Map<Digest, FileBatch.Blobs> packAll() throws IOException {
        int threads = Math.min(
                waiting.size(), Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()));
        List<FutureTask<Boolean>> helpers = new ArrayList<>();
        try {
            while (helpers.size() < threads - 1) {
                helpers.add(startHelper());
            }
            packWaiting();
            for (FutureTask<Boolean> helper : helpers) {
                helper.get();
            }
            return packed;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while packing files for git");
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException(cause.getMessage(), cause);
        } finally {
            helpers.forEach(helper -> helper.cancel(true));
        }
    }

    private FutureTask<Boolean> startHelper() {
        FutureTask<Boolean> helper = new FutureTask<>(() -> {
            packWaiting();
            return true;
        });
        Thread thread = new Thread(helper, "rivumi-git-pack");
        thread.setDaemon(true);
        thread.start();
        return helper;
    }

    private void packWaiting() throws IOException {
        try (Spool spool = new Spool();
                Packer packer = new Packer(spool, Deflater.BEST_SPEED)) {
            for (FileBatch batch; (batch = waiting.poll()) != null; ) {
                List<Content> blobs = form.of(batch.entries());
                PackedBlobs earlier = earlierVersions.getOrDefault(batch.lastPath(), PackedBlobs.NONE);
                PackedBlobs result = packer.pack(new LinkedHashSet<>(blobs), List.of(), earlier);
                packed.put(batch.key(), new FileBatch.Blobs(batch.lastPath(), result, result.idsOf(blobs)));
            }
        } finally {
            waiting.clear(); // After a failure, the other threads stop too.
        }
    }
}
