package dev.rivumi.server;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * An amount that calls share. It refuses rather than waits, so calls that each hold a part cannot deadlock, and never
 * refuses the oldest holder, so one always finishes. Where there are several owners, each gets at most half. Thread-safe.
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
            synchronized (Quota.this) {
                long more = amount - held;
                if (more <= 0) {
                    return;
                }
                boolean oldest = holders.isEmpty() || holders.iterator().next() == this;
                if (!oldest && (used + more > total || byOwner.getOrDefault(owner, 0L) + more > perOwner)) {
                    throw Refusal.SERVER_BUSY.because("There are too many " + what + " at once. Try again shortly.");
                }
                holders.add(this);
                change(more);
            }
        }

        /** Gives back all that it holds. It may grow again. */
        @Override
        public void close() {
            synchronized (Quota.this) {
                holders.remove(this);
                change(-held);
            }
        }

        private void change(long amount) {
            held += amount;
            used += amount;
            byOwner.merge(owner, amount, Long::sum);
        }
    }
}
