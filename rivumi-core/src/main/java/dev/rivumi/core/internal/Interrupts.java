package dev.rivumi.core.internal;

import java.util.function.Supplier;

/** For bounded work that an interrupt must not cut short, such as a clean-up. The thread keeps its flag. */
public final class Interrupts {
    private Interrupts() {}

    public static void despite(Runnable work) {
        despite(() -> {
            work.run();
            return true;
        });
    }

    public static <T> T despite(Supplier<T> work) {
        boolean interrupted = Thread.interrupted();
        try {
            return work.get();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
