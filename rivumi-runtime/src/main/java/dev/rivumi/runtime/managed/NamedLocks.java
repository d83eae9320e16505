package dev.rivumi.runtime.managed;

import dev.rivumi.sandbox.SandboxException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** Lets one thread at a time work under each name. The work bounds its own waits, and so the others'. Thread-safe. */
final class NamedLocks {
    private final ConcurrentMap<String, CountDownLatch> turns = new ConcurrentHashMap<>();

    <T> T take(String name, Supplier<T> work) {
        CountDownLatch mine = new CountDownLatch(1);
        try {
            for (CountDownLatch other; (other = turns.putIfAbsent(name, mine)) != null; ) {
                other.await();
            }
        } catch (InterruptedException e) {
            throw interrupted();
        }
        try {
            return work.get();
        } finally {
            turns.remove(name);
            mine.countDown();
        }
    }

    /** Sets the thread's flag again, as a sandbox's own calls do. */
    static SandboxException interrupted() {
        Thread.currentThread().interrupt();
        return new SandboxException(SandboxException.Kind.INTERRUPTED, "The wait for a sandbox was interrupted.");
    }
}
