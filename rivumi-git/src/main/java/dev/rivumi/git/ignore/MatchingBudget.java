package dev.rivumi.git.ignore;

import java.util.concurrent.atomic.AtomicLong;

/** Bounds the memory and time of all the rules of one tree. Thread-safe. */
final class MatchingBudget {
    private static final int BYTES_PER_RULE = 16;

    private final AtomicLong ruleBytesLeft = new AtomicLong(2 << 20);
    private final AtomicLong stepsLeft = new AtomicLong(1_000_000_000);

    /** Counts the steps of one match, on one thread, and charges them when it is closed. */
    final class Steps implements AutoCloseable {
        private final long allowed = stepsLeft.get();
        private long spent;

        void spend() {
            if (++spent > allowed) {
                throw new IgnoreRules.TooComplexException();
            }
        }

        @Override
        public void close() {
            stepsLeft.addAndGet(-spent);
        }
    }

    Steps steps() {
        return new Steps();
    }

    void hold(int ruleLength) {
        if (ruleBytesLeft.addAndGet(-(ruleLength + BYTES_PER_RULE)) < 0) {
            throw new IgnoreRules.TooComplexException();
        }
    }
}
