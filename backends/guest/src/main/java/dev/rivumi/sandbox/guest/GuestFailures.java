package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Says why a sandbox ended when its owner had not asked it to. */
final class GuestFailures {
    private static final int MAX_LAST_WORDS = 2000;

    private final SandboxSpec spec;
    private final BooleanSupplier outOfMemory;
    private final Supplier<String> lastWords;
    private final long start = System.nanoTime();

    GuestFailures(SandboxSpec spec, BooleanSupplier outOfMemory, Supplier<String> lastWords) {
        this.spec = spec;
        this.outOfMemory = outOfMemory;
        this.lastWords = lastWords;
    }

    SandboxException vanished() {
        // The guest's clock counts whole milliseconds.
        if (Duration.ofNanos(System.nanoTime() - start).plusMillis(2).compareTo(spec.lifetime()) >= 0) {
            return failure(
                    Kind.GONE,
                    "reached the end of its lifetime of " + spec.lifetime().toSeconds() + " s.");
        }
        if (ask(outOfMemory::getAsBoolean, false)) {
            return failure(
                    Kind.OUT_OF_MEMORY,
                    "passed its memory limit of " + (spec.memoryBytes() >> 20) + " MiB, which files held in memory"
                            + " count towards. Raise the limit.");
        }
        return failure(Kind.GONE, "ended unexpectedly." + lastWords());
    }

    SandboxException unresponsive() {
        return failure(Kind.TIMED_OUT, "stopped answering, and was ended." + lastWords());
    }

    SandboxException violation(String what) {
        return failure(Kind.GONE, "was ended because its guest broke the protocol: it sent " + what + ".");
    }

    SandboxException stranger(String greeting) {
        return failure(
                Kind.GONE,
                "did not start this build's guest, " + Guest.buildId() + ": it said '"
                        + SandboxTexts.printable(greeting)
                        + "'. Start the guest that Guest.binary gives, not a copy from another build.");
    }

    /** Returns the same words as a new failure, with the current thread's stack. */
    static SandboxException restate(SandboxException failure, Kind kind) {
        return new SandboxException(kind, String.valueOf(failure.getMessage()));
    }

    private String lastWords() {
        String words = ask(lastWords, "").strip();
        String end = words.substring(Math.max(0, words.length() - MAX_LAST_WORDS));
        return end.isEmpty() ? "" : " Its last words: " + SandboxTexts.printable(end.replaceAll("[\r\n]+", " | "));
    }

    private SandboxException failure(Kind kind, String what) {
        return new SandboxException(kind, "Sandbox " + spec.id() + " " + what);
    }

    /** Evidence that cannot be had must not keep callers from hearing that the sandbox has ended. */
    private static <T> T ask(Supplier<T> hook, T otherwise) {
        try {
            return hook.get();
        } catch (RuntimeException e) {
            return otherwise;
        }
    }
}
