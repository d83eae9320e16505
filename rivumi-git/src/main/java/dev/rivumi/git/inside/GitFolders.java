package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.speed.RecentlyUsed;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Makes the {@code .git} of a sandbox, without running a program or keeping a repository on disk. A host has one, which
 * compresses only those files that it has not lately seen from the same owner. Thread-safe.
 */
public final class GitFolders {
    private static final RecentlyUsed.Bounds KEPT =
            new RecentlyUsed.Bounds(64, 250_000, 4L << 30, Duration.ofMinutes(30));

    /** All that a folder is made from. */
    private record Key(String owner, Digest files, Digest repository, List<String> intentToAdd) {}

    private final RecentlyUsed<Key, GitFolder> recent = new RecentlyUsed<>(KEPT, System::nanoTime);
    private final Map<Key, Lock> beingMade = new ConcurrentHashMap<>();

    /**
     * Returns the entries of a working {@code .git}, to be laid beside the files. The same arguments give the same
     * entries.
     *
     * @param files what {@code HEAD} and the index hold
     * @param repository what the loader captured, which is not trusted; empty for plain files
     * @param intentToAdd paths to mark as {@code git add -N} does, so that {@code git diff} shows them as new
     * @throws IOException if {@code repository} is malformed, or content cannot be read or kept
     */
    public Tree of(String owner, Tree files, Tree repository, List<String> intentToAdd) throws IOException {
        Key key = new Key(owner, files.digest(), repository.digest(), List.copyOf(intentToAdd));
        Lock lock = lock(key);
        try {
            Optional<GitFolder> known = recent.find(key);
            if (known.isPresent()) {
                return known.get().entries();
            }
            List<GitFolder> ofOwner = recent.newestFirst(other -> other.owner().equals(owner));
            GitFolder made = GitFolderMaker.make(files, repository, intentToAdd, ofOwner);
            recent.put(key, made, files.entries().size(), made.entries().totalBytes());
            return made.entries();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            beingMade.remove(key, lock);
            lock.unlock();
        }
    }

    /** Lets runs that start together on the same files wait for the first one's folder. */
    private Lock lock(Key key) throws InterruptedIOException {
        Lock lock = beingMade.computeIfAbsent(key, unused -> new ReentrantLock());
        try {
            if (!lock.tryLock()) {
                lock.lockInterruptibly();
            }
            return lock;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for the sandbox's .git");
        }
    }
}
