package dev.rivumi.sandbox;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Creates and destroys the sandboxes of one backend.
 *
 * <p>Every method is thread-safe, does its work on the calling thread and bounds its own waits. An interrupted call
 * keeps the thread's interrupt flag and fails with {@link SandboxException.Kind#INTERRUPTED}.
 */
public interface SandboxProvider extends AutoCloseable {
    /** Returns the backend's name. Never blocks. */
    String name();

    /**
     * Finds out, by trying, whether this backend works here and what it enforces. May take as long as {@link #create}.
     * Never throws: a failure is a probe with a reason and a remedy.
     */
    Probe probe();

    /**
     * Creates a sandbox that is ready for commands. After a failure something may exist under the spec's id, so the
     * caller passes it to {@link #destroy}.
     *
     * @throws SandboxException {@code UNSUPPORTED} if the spec asks for something that this backend cannot enforce or
     *     give, {@code UNAVAILABLE} if the backend does not work here, {@code FAILED} otherwise, as for an id in use
     */
    Sandbox create(SandboxSpec spec);

    /**
     * Destroys a sandbox, even one created by a process that has since died, and returns only once it is confirmed
     * gone. Idempotent: an unknown id is already gone. Calls in progress on the sandbox fail.
     *
     * @throws SandboxException if it was not confirmed gone within {@link #destroyTimeout()}; the call may be repeated
     */
    void destroy(String id);

    /**
     * Lists the sandboxes that carry all the given labels, whichever process created them, so that orphans can be
     * reaped.
     *
     * @return nothing if this backend cannot list
     * @throws SandboxException if the backend could not be asked
     */
    default Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        return Optional.empty();
    }

    /** Returns whether a spec may have {@link Mount}s. Never blocks. */
    default boolean canMount() {
        return false;
    }

    /**
     * Returns whether a spec may have {@link Layer}s. The first call may find out by trying, and so take as long as
     * {@link #create}. Never throws.
     */
    default boolean canCopyOnWrite() {
        return false;
    }

    /** Returns the time by which its sandboxes grow idle. Only a fake has reason to change it. Never blocks. */
    default long nanoTime() {
        return System.nanoTime();
    }

    /** Returns the longest that {@link #destroy} takes. Never blocks. */
    default Duration destroyTimeout() {
        return Duration.ofSeconds(5);
    }

    /**
     * Destroys the sandboxes that this provider created and that are still open, and ends its threads. Idempotent.
     *
     * @throws SandboxException if one was not confirmed gone
     */
    @Override
    void close();
}
