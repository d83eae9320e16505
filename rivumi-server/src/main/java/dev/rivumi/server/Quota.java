package dev.rivumi.server;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * An amount that calls share. The oldest holder always gets more, so calls that each hold a part cannot deadlock. Where
 * there are several owners, each gets at most half. Thread-safe.
 */
final class Quota {
    private final String what;
    private final long total;
    private final long perOwner;
    private final Set<Share> holders = new LinkedHashSet<>();
    private final Map<String, Long> byOwner = new HashMap<>();
    private long used;

    Quota(String what, long total, long owners) {
        this.what = what;
        this.total = total;
        this.perOwner = owners > 1 ? Math.max(1, total / 2) : total;
    }

    /** Returns a share of nothing yet. */
    Share share(String owner) {
        return new Share(owner);
    }

    final class Share implements AutoCloseable {
        private final String owner;
        private long held;

        private Share(String owner) {
            this.owner = owner;
        }

        void growTo(long amount) {
            growTo(amount, 0);
        }

        /** Waits for room for at most the given time, and returns what is left of that. */
        long growTo(long amount, long waitLeftNanos) {
            synchronized (Quota.this) {
                long more = amount - held;
                if (more <= 0) {
                    return waitLeftNanos;
                }
                long end = System.nanoTime() + waitLeftNanos;
                while (!mayTake(more)) {
                    awaitRoom(end - System.nanoTime());
                }
                holders.add(this);
                change(more);
                return end - System.nanoTime();
            }
        }

        /** Gives back all that it holds. It may grow again. */
        @Override
        public void close() {
            synchronized (Quota.this) {
                holders.remove(this);
                change(-held);
                Quota.this.notifyAll();
            }
        }

        private boolean mayTake(long more) {
            return holders.isEmpty()
                    || holders.iterator().next() == this
                    || (used + more <= total && byOwner.getOrDefault(owner, 0L) + more <= perOwner);
        }

        private void awaitRoom(long nanos) {
            if (nanos <= 0) {
                throw ApiError.SERVER_BUSY.because("There are too many " + what + " at once. Try again shortly.");
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(Quota.this, nanos);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw ApiError.stopping();
            }
        }

        private void change(long amount) {
            held += amount;
            used += amount;
            byOwner.merge(owner, amount, Long::sum);
        }
    }
}
