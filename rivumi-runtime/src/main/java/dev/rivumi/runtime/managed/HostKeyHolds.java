package dev.rivumi.runtime.managed;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.keys.KeyHold;
import dev.rivumi.runtime.keys.SandboxKeys;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Takes keys for one host, and sees to it that each is given back. Thread-safe. */
final class HostKeyHolds {
    private static final long BETWEEN_TRIES_MILLIS = 100;

    private final SandboxKeys keys;
    private final Supplier<String> host;
    private final Duration longestWait;
    private final Map<KeyHold, Optional<String>> unreleased = new ConcurrentHashMap<>();

    HostKeyHolds(SandboxKeys keys, Supplier<String> host, Duration lease) {
        this.keys = keys;
        this.host = host;
        // Long enough for a holder that has just died to be declared dead.
        longestWait = lease.multipliedBy(2);
    }

    SandboxKeys keys() {
        return keys;
    }

    /** Waits for any other host to hand the key over. */
    SandboxKeys.Taken take(String owner, String id) {
        Deadline deadline = AwakeClock.deadlineAfter(longestWait);
        while (true) {
            Optional<SandboxKeys.Taken> held = tryToTake(KeyHold.fresh(owner, id, host.get()));
            if (held.isPresent()) {
                return held.get();
            }
            if (deadline.passed()) {
                throw new SandboxException(
                        SandboxException.Kind.UNAVAILABLE,
                        "Another host has this key's sandbox, and has not handed it over in " + longestWait.toSeconds()
                                + " s: it is in use there, or cannot be saved. Try again, or call that host.");
            }
            try {
                Thread.sleep(BETWEEN_TRIES_MILLIS);
            } catch (InterruptedException e) {
                throw NamedLocks.interrupted();
            }
        }
    }

    /** If the store fails, this is tried again later, or else other hosts would wait for the key in vain. */
    void release(KeyHold hold, Optional<String> loss) {
        try {
            keys.release(hold, loss.orElse(null));
            unreleased.remove(hold);
        } catch (DatabaseException e) {
            unreleased.put(hold, loss);
        }
    }

    void releaseAgain() {
        Map.copyOf(unreleased).forEach(this::release);
    }

    private Optional<SandboxKeys.Taken> tryToTake(KeyHold hold) {
        try {
            return keys.take(hold);
        } catch (DatabaseException e) {
            // It may have been taken all the same.
            unreleased.put(hold, Optional.empty());
            throw e;
        }
    }
}
