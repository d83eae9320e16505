package dev.rivumi.server;

import dev.rivumi.core.internal.Deadline;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** Lets a stopping server wake its watchers and wait for its other calls. Thread-safe. */
final class GracefulShutdown {
    private final Set<Thread> watching = new HashSet<>();
    private int calls;
    private boolean begun;

    synchronized void callStarted() {
        calls++;
    }

    synchronized void callEnded() {
        calls--;
        notifyAll();
    }

    /** Does a wait that answers an interrupt with {@link CancellationException}, and refuses once stopping begins. */
    <T> T interruptibly(Supplier<T> wait) {
        synchronized (this) {
            if (begun) {
                throw ApiError.stopping();
            }
            watching.add(Thread.currentThread());
        }
        try {
            return wait.get();
        } finally {
            synchronized (this) {
                watching.remove(Thread.currentThread());
                // The answer is still to be written, which a set flag would abort.
                boolean unused = Thread.interrupted();
            }
        }
    }

    synchronized void drain(Duration grace) throws InterruptedException {
        begun = true;
        watching.forEach(Thread::interrupt);
        Deadline.after(grace).await(this, () -> calls == 0);
    }
}
